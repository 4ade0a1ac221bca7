//! Whose rules a stored result belongs to. No sample of moves can show that rules are unchanged.

/// The version of a bundled problem's rules, as a service of the budget. Without it, rules are those of this build.
pub(crate) struct RulesVersion(pub(crate) u32);

#[cfg(feature = "cache")]
impl crate::base::Budget {
    /// What is stored beside a result, and must be the same when that is used. The first version of a bundled problem's
    /// rules has none. This is a part of the stored formats.
    pub(crate) fn rules_stamp(&self) -> Option<String> {
        match self.service() {
            Some(RulesVersion(1)) => None,
            Some(RulesVersion(version)) => Some(format!("version {version} of the rules")),
            None => Some(format!("build {:016x}", crate::base::files::hash_of_this_program())),
        }
    }
}
