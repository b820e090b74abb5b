//! Enums: a tag, then every variant's fields side by side, all zero but the current one's.

use crate::field::{NetField, implement_value, parse_all, refuse_net_attribute, shape, word_count};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{DataEnum, Error, Ident};

struct Variant<'a> {
    name: &'a Ident,
    fields: Vec<NetField>,
}

pub fn expand(name: &Ident, data: &DataEnum) -> syn::Result<TokenStream> {
    let variants = parse_variants(data)?;
    if variants.is_empty() {
        return Err(Error::new_spanned(name, "a networked enum needs a variant"));
    }

    let words = payload_words(&variants);
    let checks = variants.iter().flat_map(|it| &it.fields).map(NetField::checks);
    let describe = variants.iter().map(|variant| {
        let label = variant.name.to_string();
        let fields = variant.fields.iter().map(NetField::describe);
        quote!(layout.label(#label); #(#fields)*)
    });
    let shapes = variants.iter().map(|variant| {
        let (name, shape) = (variant.name.to_string(), shape(&variant.fields));
        quote!((#name, #shape))
    });
    let write = (0..variants.len()).map(|index| write_arm(&variants, index));
    // The first variant goes last, where it also takes any unknown tag.
    let read = (1..variants.len()).chain([0]).map(|index| read_arm(&variants, index));

    let codec = quote!(::cinderkeep_engine::internal::codec);
    let bodies = [
        quote!(layout.container(|layout| { layout.word(#codec::WordKind::Exact); #(#describe)* });),
        quote!(#codec::Shape::of_variants(::std::vec![#(#shapes),*])),
        quote!(match self { #(#write)* }),
        quote!(match reader.word() { #(#read)* }),
    ];
    let value = implement_value(name, &quote!(1 + #words), bodies);
    Ok(quote!(#(#checks)* #value))
}

fn parse_variants(data: &DataEnum) -> syn::Result<Vec<Variant<'_>>> {
    let mut variants = Vec::new();
    for variant in &data.variants {
        refuse_net_attribute(&variant.attrs)?;
        let fields = parse_all(&variant.fields)?;
        for field in &fields {
            if let Some(option) = field.role.as_ref().or(field.owner_only.as_ref()) {
                let message = format!("`{option}` belongs on a field of a struct");
                return Err(Error::new_spanned(option, message));
            }
        }
        variants.push(Variant { name: &variant.ident, fields });
    }
    Ok(variants)
}

fn payload_words(variants: &[Variant<'_>]) -> TokenStream {
    word_count(variants.iter().flat_map(|variant| &variant.fields))
}

fn write_arm(variants: &[Variant<'_>], index: usize) -> TokenStream {
    let Variant { name, fields } = &variants[index];
    let (before, after) = (payload_words(&variants[..index]), payload_words(&variants[index + 1..]));
    let bindings: Vec<Ident> = (0..fields.len()).map(|at| format_ident!("field_{at}")).collect();
    let members = fields.iter().map(|field| &field.member);
    let write = fields.iter().zip(&bindings).map(|(field, binding)| field.write(&quote!(#binding)));
    let tag = index as i32;
    quote! {
        Self::#name { #(#members: #bindings),* } => {
            writer.word(#tag);
            writer.skip(#before);
            #(#write)*
            writer.skip(#after);
        }
    }
}

fn read_arm(variants: &[Variant<'_>], index: usize) -> TokenStream {
    let Variant { name, fields } = &variants[index];
    let (before, after) = (payload_words(&variants[..index]), payload_words(&variants[index + 1..]));
    let read = fields.iter().map(NetField::read);
    let tag = index as i32;
    let pattern = if index == 0 { quote!(_) } else { quote!(#tag) };
    quote! {
        #pattern => {
            reader.skip(#before);
            let value = Self::#name { #(#read),* };
            reader.skip(#after);
            value
        }
    }
}
