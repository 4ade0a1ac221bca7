//! Cuts the code that finds a witness out of an export that never asks for one.

use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprMatch, Pat, UnOp, parse_quote};

/// Keeps of each branch on `wants_witness()` only the side that is taken without one.
pub(super) struct WithoutWitnesses;

/// The value of a condition, if it only asks for a witness.
fn value_of(condition: &Expr) -> Option<bool> {
    match condition {
        Expr::MethodCall(call) if call.method == "wants_witness" => Some(false),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => value_of(&unary.expr).map(|value| !value),
        _ => None,
    }
}

impl VisitMut for WithoutWitnesses {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        if let Expr::If(branch) = expression {
            let then = &branch.then_branch;
            match (value_of(&branch.cond), &branch.else_branch) {
                (Some(true), _) => *expression = parse_quote!(#then),
                (Some(false), Some((_, otherwise))) => *expression = (**otherwise).clone(),
                (Some(false), None) => *expression = parse_quote!({}),
                (None, _) => {}
            }
        }
        visit_mut::visit_expr_mut(self, expression);
    }

    fn visit_expr_match_mut(&mut self, choice: &mut ExprMatch) {
        choice.arms.retain(|arm| !matches!(&arm.pat, Pat::Guard(guarded) if value_of(&guarded.guard) == Some(false)));
        visit_mut::visit_expr_match_mut(self, choice);
    }
}
