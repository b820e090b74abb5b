//! The `Networked` derive. Use it through `cinderkeep-engine`, which documents it.

mod enums;
mod field;
mod structs;

use proc_macro::TokenStream;
use syn::{Data, DeriveInput, Error, parse_macro_input};

/// Makes a struct a networked object, event, input or nested value, and an enum a value.
#[proc_macro_derive(Networked, attributes(net))]
pub fn derive_networked(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    expand(&input).unwrap_or_else(Error::into_compile_error).into()
}

fn expand(input: &DeriveInput) -> syn::Result<proc_macro2::TokenStream> {
    if !input.generics.params.is_empty() {
        let message = "a networked type has one fixed layout, so it cannot be generic";
        return Err(Error::new_spanned(&input.generics, message));
    }
    let items = match &input.data {
        Data::Struct(data) => structs::expand(&input.ident, &input.attrs, &data.fields),
        Data::Enum(data) => {
            field::refuse_net_attribute(&input.attrs)?;
            enums::expand(&input.ident, data)
        }
        Data::Union(data) => {
            Err(Error::new_spanned(data.union_token, "a union cannot be networked: use an enum"))
        }
    }?;
    Ok(quote::quote! {
        const _: () = {
            #[allow(unused_imports)]
            use ::cinderkeep_engine::internal::codec::Unsupported as _;
            #items
        };
    })
}
