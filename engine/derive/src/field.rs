//! One field: its `#[net(...)]` options and the code that reads, writes and describes it.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Attribute, Error, Expr, Fields, Ident, Member, Type, Visibility, ext::IdentExt, spanned::Spanned};

const OPTIONS: &str = "`precision = …`, `smooth`, `owner_only`, `owner`, `requires`, `teleport` or `decays`";

pub struct NetField {
    pub member: Member,
    pub name: String,
    pub ty: Type,
    pub visibility: Visibility,
    precision: Option<Expr>,
    smooth: bool,
    pub owner_only: Option<Ident>,
    /// `owner`, `requires`, `teleport` or `decays`: what the field means to the engine.
    pub role: Option<Ident>,
}

pub fn refuse_net_attribute(attributes: &[Attribute]) -> syn::Result<()> {
    match attributes.iter().find(|it| it.path().is_ident("net")) {
        Some(found) => Err(Error::new_spanned(found, "`#[net(…)]` belongs on a field")),
        None => Ok(()),
    }
}

pub fn parse_all(fields: &Fields) -> syn::Result<Vec<NetField>> {
    let parse = |(field, member)| NetField::parse(field, member);
    fields.iter().zip(fields.members()).map(parse).collect()
}

/// A constant expression for the number of words that `fields` take.
pub fn word_count<'a>(fields: impl IntoIterator<Item = &'a NetField>) -> TokenStream {
    let counts = fields.into_iter().map(|field| {
        let value = field.as_value();
        quote!(#value::WORDS)
    });
    quote!(0usize #(+ #counts)*)
}

/// An expression for the shape of `fields`, by name.
pub fn shape(fields: &[NetField]) -> TokenStream {
    let named = fields.iter().map(|field| {
        let (name, value, precision) = (&field.name, field.as_value(), field.precision());
        quote!((#name, #value::shape(#precision)))
    });
    quote!(::cinderkeep_engine::internal::codec::Shape::of_fields(::std::vec![#(#named),*]))
}

pub fn implement_value(name: &Ident, words: &TokenStream, bodies: [TokenStream; 4]) -> TokenStream {
    let (codec, [describe, shape, write, read]) = (quote!(::cinderkeep_engine::internal::codec), bodies);
    let too_large =
        format!("`{name}` is over the limit of 160 words of 32 bits: split it, or shrink its containers");
    let size_check = quote_spanned!(name.span()=> const _: () = assert!(<#name as #codec::Value>::WORDS <= #codec::MAX_WORDS, #too_large););
    quote! {
        #size_check

        #[automatically_derived]
        #[allow(unused_variables)]
        impl #codec::Value for #name {
            const WORDS: usize = #words;
            fn describe(layout: &mut #codec::Layout, _: f64) { #describe }
            fn shape(_: f64) -> #codec::Shape { #shape }
            fn write(&self, writer: &mut #codec::Writer<'_>, _: f64) { #write }
            fn read(reader: &mut #codec::Reader<'_>, _: f64) -> Self { #read }
        }
    }
}

impl NetField {
    fn parse(field: &syn::Field, member: Member) -> syn::Result<Self> {
        let mut parsed = Self {
            name: match &member {
                Member::Named(name) => name.unraw().to_string(),
                Member::Unnamed(index) => index.index.to_string(),
            },
            member,
            ty: field.ty.clone(),
            visibility: field.vis.clone(),
            precision: None,
            smooth: false,
            owner_only: None,
            role: None,
        };
        for attribute in field.attrs.iter().filter(|it| it.path().is_ident("net")) {
            attribute.parse_nested_meta(|meta| {
                let option = meta.path.require_ident()?.clone();
                match option.to_string().as_str() {
                    "precision" => parsed.precision = Some(meta.value()?.parse()?),
                    "smooth" => parsed.smooth = true,
                    "owner_only" => parsed.owner_only = Some(option),
                    "owner" | "requires" | "teleport" | "decays" => {
                        if let Some(first) = parsed.role.replace(option) {
                            return Err(meta.error(format!("this field is already `{first}`")));
                        }
                    }
                    _ => return Err(meta.error(format!("unknown option: expected {OPTIONS}"))),
                }
                Ok(())
            })?;
        }
        if let (Some(role), Some(hidden)) = (&parsed.role, &parsed.owner_only) {
            let message = format!("every client needs a `{role}` field: drop `owner_only`");
            return Err(Error::new_spanned(hidden, message));
        }
        Ok(parsed)
    }

    fn as_value(&self) -> TokenStream {
        let ty = &self.ty;
        quote!(::cinderkeep_engine::internal::codec::FieldProbe::<#ty>)
    }

    pub fn precision(&self) -> TokenStream {
        match &self.precision {
            Some(precision) => quote_spanned!(precision.span()=> { let step: f64 = #precision; step }),
            None => quote!(0.0),
        }
    }

    pub fn checks(&self) -> TokenStream {
        let (ty, precision) = (&self.ty, self.precision_checks());
        quote!(const _: () = ::cinderkeep_engine::internal::codec::require_value::<#ty>(); #precision)
    }

    /// Floats, and only what can use one, have a precision.
    fn precision_checks(&self) -> TokenStream {
        let (value, name, precision) = (self.as_value(), &self.name, self.precision());
        let rule = quote!(::cinderkeep_engine::internal::codec::PrecisionRule);
        let Some(given) = &self.precision else {
            let message =
                format!("`{name}` holds floats: add `#[net(precision = 0.01)]` or the step you need");
            return quote_spanned! {self.ty.span()=>
                const _: () = assert!(!matches!(#value::PRECISION, #rule::Required), #message);
            };
        };
        let unused = format!("`{name}` holds no float or angle of its own: drop `precision`");
        let not_positive = format!("the precision of `{name}` must be above zero");
        quote_spanned! {given.span()=>
            const _: () = assert!(!matches!(#value::PRECISION, #rule::Unused), #unused);
            const _: () = assert!(#precision > 0.0, #not_positive);
        }
    }

    pub fn describe(&self) -> TokenStream {
        let (ty, name, precision, smooth) = (&self.ty, &self.name, self.precision(), self.smooth);
        let (value, owner_only) = (self.as_value(), self.owner_only.is_some());
        let mark = self.role.as_ref().map(|role| {
            let method = Ident::new(&format!("mark_{role}"), role.span());
            quote_spanned!(ty.span()=> layout.#method::<#ty>();)
        });
        quote! {
            #value::describe(layout, #name, #precision, #smooth, #owner_only);
            #mark
        }
    }

    pub fn write(&self, reference: &TokenStream) -> TokenStream {
        let (value, precision) = (self.as_value(), self.precision());
        quote!(#value::write(#reference, writer, #precision);)
    }

    /// `member: value`, for a struct expression.
    pub fn read(&self) -> TokenStream {
        let (member, value, precision) = (&self.member, self.as_value(), self.precision());
        quote!(#member: #value::read(reader, #precision))
    }
}
