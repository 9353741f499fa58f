//! A type for each kind of index, and the terms that options are made of.

use super::Decimal;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            #[inline]
            pub(crate) fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// Its place, from 0, in the order of declaration.
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id! {
    /// An item: a column of the matrix.
    ItemId
}
id! {
    /// An option: a row of the matrix.
    OptionId
}
id! {
    /// A sum that the chosen options add to.
    SumId
}
id! {
    /// A colour for secondary items.
    ColourId
}

impl ItemId {
    /// This secondary item in a colour. Any number of options may share it in the same colour.
    pub fn coloured(self, colour: ColourId) -> Term {
        Term(Part::Entry(Entry { item: self, colour_code: colour.0 + 1 }))
    }
}

impl SumId {
    /// The amount, possibly negative, that an option adds to this sum.
    pub fn adding(self, amount: i64) -> Term {
        self.adding_decimal(amount.into())
    }

    /// Like [`Self::adding`], for an amount that need not be whole.
    pub fn adding_decimal(self, amount: Decimal) -> Term {
        Term(Part::Amount { sum: self, digits: amount.digits, places: amount.places })
    }
}

/// One part of an option: an [`ItemId`], [a coloured item](ItemId::coloured), [an amount](SumId::adding) or
/// [a cost](Term::cost).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term(pub(crate) Part);

impl Term {
    /// What an option costs, possibly less than 0. Several costs in one option add up.
    pub fn cost(cost: i64) -> Self {
        Self::decimal_cost(cost.into())
    }

    /// Like [`Self::cost`], for a cost that need not be whole.
    pub fn decimal_cost(cost: Decimal) -> Self {
        Self(Part::Cost { digits: cost.digits, places: cost.places })
    }
}

impl From<ItemId> for Term {
    fn from(item: ItemId) -> Self {
        Self(Part::Entry(Entry { item, colour_code: 0 }))
    }
}

/// The fields of a [`Decimal`] are spelled out, which keeps a term to two words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Entry(Entry),
    Amount { sum: SumId, digits: i64, places: u8 },
    Cost { digits: i64, places: u8 },
}

/// An item in an option: a 1 in the matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Entry {
    pub item: ItemId,
    /// 0 without a colour, else the colour's index plus 1.
    pub colour_code: u32,
}

impl Entry {
    /// Another item in the same colour.
    pub fn on(self, item: ItemId) -> Term {
        Term(Part::Entry(Self { item, ..self }))
    }

    pub fn colour(self) -> Option<ColourId> {
        self.colour_code.checked_sub(1).map(ColourId)
    }
}

/// What an option adds to a sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Amount {
    pub sum: SumId,
    pub value: i64,
}
