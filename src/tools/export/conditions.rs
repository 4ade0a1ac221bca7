//! Conditional compilation. A judge's `rustc` knows no features, so they are settled here.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Meta, Token};

/// Tells whether a feature is on.
pub(super) type Features<'a> = &'a dyn Fn(&str) -> bool;

/// The code with `all()` for each condition that holds in an export, and `any()` for each that does not.
/// Conditions of the target are left to the compiler.
pub(super) fn settled(code: TokenStream, features: Features) -> TokenStream {
    let mut follows_cfg = false;
    let settle = |token: TokenTree| match token {
        TokenTree::Group(group) => {
            let is_condition = std::mem::take(&mut follows_cfg);
            let inner =
                if is_condition { condition(group.stream(), features) } else { settled(group.stream(), features) };
            Group::new(group.delimiter(), inner).into()
        }
        TokenTree::Punct(ref mark) if mark.as_char() == '!' => token,
        token => {
            follows_cfg = matches!(&token, TokenTree::Ident(word) if word == "cfg" || word == "cfg_attr");
            token
        }
    };
    code.into_iter().map(settle).collect()
}

fn condition(code: TokenStream, features: Features) -> TokenStream {
    let truth = |holds: bool| if holds { quote!(all()) } else { quote!(any()) };
    let tokens = Vec::from_iter(code);
    let mut rest = &tokens[..];
    let mut settled = TokenStream::new();
    while let [first, others @ ..] = rest {
        rest = others;
        match (first, others) {
            (TokenTree::Ident(word), [TokenTree::Punct(_), TokenTree::Literal(name), others @ ..])
                if word == "feature" =>
            {
                settled.extend(truth(features(name.to_string().trim_matches('"'))));
                rest = others;
            }
            (TokenTree::Ident(word), _) if ["export", "test", "doc", "doctest"].iter().any(|known| word == known) => {
                settled.extend(truth(word == "export"));
            }
            (TokenTree::Group(group), _) => {
                Group::new(group.delimiter(), condition(group.stream(), features)).to_tokens(&mut settled)
            }
            _ => first.to_tokens(&mut settled),
        }
    }
    settled
}

/// Whether a settled condition holds; `None` if that depends on the target.
pub(super) fn holds(condition: &Meta) -> Option<bool> {
    let list = condition.require_list().ok()?;
    let parts = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok()?;
    let parts = Vec::from_iter(parts.iter().map(holds));
    let any_is = |wanted: bool| {
        if parts.contains(&Some(wanted)) { Some(true) } else { (!parts.contains(&None)).then_some(false) }
    };
    match list.path.get_ident()?.to_string().as_str() {
        "all" | "cfg" => any_is(false).map(|fails| !fails),
        "any" => any_is(true),
        "not" => any_is(true).map(|holds| !holds),
        _ => None,
    }
}

/// Whether an item, a field or a statement may be compiled.
fn is_live(code: &impl ToTokens) -> bool {
    let leading_attributes = |input: ParseStream| {
        let attributes = input.call(Attribute::parse_outer);
        input.parse::<TokenStream>()?;
        attributes
    };
    let rules_out = |attribute: &Attribute| attribute.path().is_ident("test") || holds(&attribute.meta) == Some(false);
    !leading_attributes.parse2(code.to_token_stream()).is_ok_and(|attributes| attributes.iter().any(rules_out))
}

fn keep_live<T: ToTokens, P: Default>(list: &mut Punctuated<T, P>) {
    *list = std::mem::take(list).into_iter().filter(is_live).collect();
}

/// Drops the code whose settled condition does not hold.
pub(super) struct DeadCode;

impl VisitMut for DeadCode {
    fn visit_file_mut(&mut self, file: &mut syn::File) {
        file.items.retain(is_live);
        visit_mut::visit_file_mut(self, file);
    }

    fn visit_item_mod_mut(&mut self, module: &mut syn::ItemMod) {
        if let Some((_, items)) = &mut module.content {
            items.retain(is_live);
        }
        visit_mut::visit_item_mod_mut(self, module);
    }

    fn visit_item_impl_mut(&mut self, block: &mut syn::ItemImpl) {
        block.items.retain(is_live);
        visit_mut::visit_item_impl_mut(self, block);
    }

    fn visit_item_trait_mut(&mut self, declared: &mut syn::ItemTrait) {
        declared.items.retain(is_live);
        visit_mut::visit_item_trait_mut(self, declared);
    }

    fn visit_fields_named_mut(&mut self, fields: &mut syn::FieldsNamed) {
        keep_live(&mut fields.named);
    }

    fn visit_expr_struct_mut(&mut self, value: &mut syn::ExprStruct) {
        keep_live(&mut value.fields);
        if value.rest.is_some() && !value.fields.empty_or_trailing() {
            value.fields.push_punct(Default::default());
        }
        visit_mut::visit_expr_struct_mut(self, value);
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        block.stmts.retain(is_live);
        visit_mut::visit_block_mut(self, block);
    }
}
