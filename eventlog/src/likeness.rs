//! Whether a reader could take one name for another.

use unicode_normalization::UnicodeNormalization;
use unicode_security::{
    GeneralSecurityProfile, general_security_profile::IdentifierType, skeleton,
};

/// They show as nothing, though Unicode does not list them as ignorable: the blank of Braille, the
/// marks of annotations, and the null notehead.
const BLANKS: [char; 5] = ['\u{2800}', '\u{fff9}', '\u{fffa}', '\u{fffb}', '\u{1d159}'];

/// How a name looks, by Unicode's confusables (UTS #39).
#[derive(Debug, Clone)]
pub struct Likeness {
    as_written: String,
    /// Apart, since `I` passes for `l`, but `i` does not.
    in_lower_case: String,
    /// Here `0` passes for `o`.
    in_upper_case: String,
}

impl Likeness {
    pub fn of(name: &str) -> Self {
        let is_unseen = |&it: &char| {
            it.is_whitespace()
                || BLANKS.contains(&it)
                || it.identifier_type() == Some(IdentifierType::Default_Ignorable)
        };
        let seen: String = name.nfkd().filter(|it| !is_unseen(it)).collect();
        let in_lower_case = skeleton(&seen.to_lowercase()).collect();
        let in_upper_case = skeleton(&seen.to_uppercase()).collect();
        Self { as_written: skeleton(&seen).collect(), in_lower_case, in_upper_case }
    }

    pub fn is_blank(&self) -> bool {
        self.as_written.is_empty()
    }

    pub fn passes_for(&self, name: &str) -> bool {
        let other = Self::of(name);
        self.as_written == other.as_written
            || self.in_lower_case == other.in_lower_case
            || self.in_upper_case == other.in_upper_case
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_look_alike_pass_for_each_other() {
        for (name, other) in [
            ("Anna", "Anna "),
            ("Anna", "anna"),
            ("Anna", "An\u{200b}na"),
            ("Anna", "An\u{ad}na\u{fe0f}"),
            ("Anna", "\u{202e}Anna"),
            ("Anna", "An\u{fff9}na\u{1d159}"),
            ("Anna", "\u{410}nn\u{430}"),
            ("Anna", "Ａｎｎａ"),
            ("Björn", "Bjo\u{308}rn"),
            ("Ilse", "llse"),
            ("Bob", "B0B"),
            ("otto", "0tto"),
            ("Bot W", "B\u{3bf}t\u{a0}W"),
        ] {
            assert!(Likeness::of(name).passes_for(other), "{other:?}");
        }
    }

    #[test]
    fn names_that_a_reader_tells_apart_do_not() {
        for (name, other) in
            [("Anna", "Anne"), ("Björn", "Bjorn"), ("Ian", "Lan"), ("Anna", "Anna 2"), ("सुर", "सूर")]
        {
            assert!(!Likeness::of(name).passes_for(other), "{other:?}");
        }
    }

    #[test]
    fn a_name_that_shows_nothing_is_blank() {
        for name in [" ", "\u{200b}", "\u{3164}", "\u{2800}\u{2003}", "\u{feff}\u{2060}"] {
            assert!(Likeness::of(name).is_blank(), "{name:?}");
        }
        assert!(!Likeness::of("🃏").is_blank());
    }
}
