//! What the first event records, checked for form.

use std::fmt;

use ed25519_dalek::VerifyingKey;
use stich_engine::Rules;
use stich_proto::{Hash, Rejection, v1};

use crate::{MatchId, RulesVersion, Settings, TitleHolder, convert};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Created {
    pub match_id: MatchId,
    pub settings: Settings,
    pub rules_version: RulesVersion,
    pub server_key: VerifyingKey,
    pub commitment: Hash,
    pub salt: Vec<u8>,
    pub previous: Option<Previous>,
    /// A rematch that its players share.
    pub is_hostless: bool,
}

/// The match before a rematch.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Previous {
    pub match_id: MatchId,
    /// Of its last event.
    pub hash: Hash,
    pub title_holders: Vec<TitleHolder>,
}

impl Created {
    pub fn from_proto(it: &v1::MatchCreated) -> Result<Self, Rejection> {
        // Nothing else is looked at first: a newer version may mean something else by it.
        let rules_version = RulesVersion::from_number(it.rules_version)?;
        let settings = Settings::from_proto(it.settings.as_ref())?;
        let needed = if it.hostless { RulesVersion::V2 } else { settings.lowest_version() };
        if rules_version < needed {
            let problem = format!("is too low for this match, which needs {}", needed.number());
            return Err(Rejection::malformed("rules_version", problem));
        }
        Ok(Self {
            match_id: it.match_id.parse().map_err(|why| Rejection::malformed("match_id", why))?,
            server_key: stich_proto::public_key(&it.server_key)
                .map_err(|why| Rejection::malformed("server_key", why))?,
            commitment: Hash(convert::bytes32(&it.commitment, "commitment")?),
            salt: it.salt.clone(),
            previous: Previous::from_proto(it, settings.rules)?,
            settings,
            rules_version,
            is_hostless: it.hostless,
        })
    }

    pub fn title_holders(&self) -> &[TitleHolder] {
        self.previous.as_ref().map_or(&[], |it| &it.title_holders)
    }

    pub(crate) fn to_proto(&self) -> v1::MatchCreated {
        let previous = self.previous.as_ref();
        v1::MatchCreated {
            match_id: self.match_id.to_string(),
            settings: Some(self.settings.to_proto()),
            rules_version: self.rules_version.number(),
            server_key: self.server_key.to_bytes().to_vec(),
            commitment: self.commitment.to_vec(),
            salt: self.salt.clone(),
            previous_match_id: previous.map(|it| it.match_id.to_string()).unwrap_or_default(),
            previous_match_hash: previous.map(|it| it.hash.to_vec()).unwrap_or_default(),
            title_holders: self.title_holders().iter().map(TitleHolder::to_proto).collect(),
            hostless: self.is_hostless,
        }
    }
}

impl Previous {
    fn from_proto(it: &v1::MatchCreated, rules: Rules) -> Result<Option<Self>, Rejection> {
        let bad = |problem: &dyn fmt::Display| Rejection::malformed("previous_match_id", problem);
        if it.previous_match_id.is_empty() {
            let inherits = !it.previous_match_hash.is_empty() || !it.title_holders.is_empty();
            return if inherits || it.hostless {
                Err(bad(&"is missing for a rematch"))
            } else {
                Ok(None)
            };
        }
        let only_follows = it.hostless && it.title_holders.is_empty();
        if !rules.has_title() && !only_follows {
            return Err(bad(&format_args!("{} has no title to inherit", rules.name())));
        }
        if it.previous_match_id == it.match_id {
            return Err(bad(&"a match cannot follow itself"));
        }
        if it.title_holders.len() > 4 {
            return Err(Rejection::malformed("title_holders", "are more than four"));
        }
        let holders = it.title_holders.iter().map(TitleHolder::from_proto);
        Ok(Some(Self {
            match_id: it.previous_match_id.parse().map_err(|why| bad(&why))?,
            hash: Hash(convert::bytes32(&it.previous_match_hash, "previous_match_hash")?),
            title_holders: holders.collect::<Result<_, _>>()?,
        }))
    }
}
