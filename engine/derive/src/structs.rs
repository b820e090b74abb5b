//! Structs: a value, an object type and a handle for each field.

use crate::field::{NetField, implement_value, parse_all, shape, word_count};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::{Attribute, Error, Fields, Ident, LitStr, Member, spanned::Spanned};

pub fn expand(name: &Ident, attributes: &[Attribute], fields: &Fields) -> syn::Result<TokenStream> {
    let fields = parse_all(fields)?;
    refuse_repeated_roles(&fields)?;

    let checks = fields.iter().map(NetField::checks);
    let describe = fields.iter().map(NetField::describe);
    let read = fields.iter().map(NetField::read);
    let write = fields.iter().map(|field| {
        let member = &field.member;
        field.write(&quote!(&self.#member))
    });
    let handles = (0..fields.len()).map(|index| handle(&fields[index], &fields[..index]));
    let bodies = [quote!(#(#describe)*), shape(&fields), quote!(#(#write)*), quote!(Self { #(#read),* })];
    let value = implement_value(name, &word_count(&fields), bodies);
    let type_name = stored_name(attributes)?.unwrap_or_else(|| name.to_string());

    Ok(quote! {
        #(#checks)*
        #value

        #[automatically_derived]
        impl ::cinderkeep_engine::Networked for #name {
            const NAME: &'static str = #type_name;
        }

        #[allow(dead_code)]
        impl #name {
            #(#handles)*
        }
    })
}

fn stored_name(attributes: &[Attribute]) -> syn::Result<Option<String>> {
    let mut name = None;
    for attribute in attributes.iter().filter(|it| it.path().is_ident("net")) {
        attribute.parse_nested_meta(|meta| {
            if !meta.path.is_ident("name") {
                return Err(meta.error("`#[net(…)]` belongs on a field, except for `name`"));
            }
            name = Some(meta.value()?.parse::<LitStr>()?.value());
            Ok(())
        })?;
    }
    Ok(name)
}

fn refuse_repeated_roles(fields: &[NetField]) -> syn::Result<()> {
    let roles: Vec<&Ident> =
        fields.iter().filter_map(|it| it.role.as_ref()).filter(|role| *role != "decays").collect();
    for (index, role) in roles.iter().enumerate() {
        if roles[..index].contains(role) {
            let message = format!("only one field can be `{role}`");
            return Err(Error::new_spanned(role, message));
        }
    }
    Ok(())
}

fn handle(field: &NetField, earlier: &[NetField]) -> Option<TokenStream> {
    let Member::Named(member) = &field.member else {
        return None;
    };
    let constant = format_ident!("{}", field.name.to_uppercase(), span = member.span());
    let (ty, visibility) = (&field.ty, &field.visibility);
    let (offset, precision) = (word_count(earlier), field.precision());
    let doc = format!("Names `{}` in change callbacks.", field.name);
    Some(quote_spanned! {ty.span()=>
        #[doc = #doc]
        #visibility const #constant: ::cinderkeep_engine::Field<Self, #ty> =
            ::cinderkeep_engine::Field::at_offset(#offset, #precision);
    })
}
