//! Who sits at a table.

use std::fmt;

use ed25519_dalek::VerifyingKey;
use stich_engine::{Bot, Seat};
use stich_proto::{Printable, Rejection, v1};

use crate::convert;

/// 1 to 64 characters, none of them a control character.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name(String);

impl Name {
    pub fn new(text: &str, field: &str) -> Result<Self, Rejection> {
        let count = text.chars().count();
        if !(1..=64).contains(&count) {
            Err(Rejection::malformed(field, format!("has {count} characters, not 1 to 64")))
        } else if text.chars().any(char::is_control) {
            Err(Rejection::malformed(field, "holds a control character"))
        } else {
            Ok(Self(text.to_owned()))
        }
    }

    /// As it was given. `Display` is the one that is safe to print.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printable(&self.0).fmt(f)
    }
}

/// `v1::Player`, checked.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Participant {
    pub seat: Seat,
    pub name: Name,
    pub honorific: v1::Honorific,
    pub bot: Option<Bot>,
    pub key: Option<VerifyingKey>,
}

impl Participant {
    pub fn from_proto(it: &v1::Player) -> Result<Self, Rejection> {
        Ok(Self {
            seat: convert::seat(it.seat, "seat")?,
            name: Name::new(&it.name, "name")?,
            honorific: honorific(it.honorific, "honorific")?,
            bot: convert::optional_bot(it.bot, "bot")?,
            key: convert::optional_key(&it.public_key, "public_key")?,
        })
    }

    pub fn to_proto(&self) -> v1::Player {
        v1::Player {
            seat: convert::seat_number(self.seat),
            name: self.name.0.clone(),
            honorific: self.honorific.into(),
            bot: convert::bot_to_proto(self.bot).into(),
            public_key: convert::optional_key_to_proto(self.key),
        }
    }
}

/// Someone who comes to a tournament with the title from the one before.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TitleHolder {
    pub name: Name,
    pub honorific: v1::Honorific,
}

impl TitleHolder {
    pub(crate) fn from_proto(it: &v1::TitleHolder) -> Result<Self, Rejection> {
        Ok(Self {
            name: Name::new(&it.name, "title_holders.name")?,
            honorific: honorific(it.honorific, "title_holders.honorific")?,
        })
    }

    pub(crate) fn to_proto(&self) -> v1::TitleHolder {
        v1::TitleHolder { name: self.name.0.clone(), honorific: self.honorific.into() }
    }
}

/// How the title reads for a player with this honorific.
pub fn title(honorific: v1::Honorific) -> &'static str {
    match honorific {
        v1::Honorific::Mr => "Mr. Hardenberg",
        v1::Honorific::Ms => "Ms Hardenberg",
        v1::Honorific::Unspecified => "Hardenberg",
    }
}

fn honorific(number: i32, field: &str) -> Result<v1::Honorific, Rejection> {
    number.try_into().map_err(|_| Rejection::malformed(field, format!("{number} is no honorific")))
}
