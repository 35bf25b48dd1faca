//! The aims and the rules, in English.

use stich_engine::{Rules, hardenberg::Contract};

use crate::Rule;

pub(super) fn aim(rules: Rules, contract: Option<Contract>) -> String {
    let (house, contract) = match (rules, contract) {
        (Rules::Bauernheinrich, _) => {
            return "Beat the top card or take the trick. The first without cards wins.".into();
        }
        (Rules::Hardenberg(_), None) => {
            return "Five rounds make a game. The lowest total gets the title.".into();
        }
        (Rules::Hardenberg(house), Some(contract)) => (house, contract),
    };
    let stake = contract.stake();
    match contract {
        Contract::NoTricks => format!("Each trick costs {stake}. The jacks are the only trumps."),
        Contract::NoClubs => match (house.clubs_per_card, house.club_jack_exempt) {
            (false, false) => format!("Each trick with a club costs {stake}."),
            (false, true) => format!("Each trick with a club, other than the jack, costs {stake}."),
            (true, false) => format!("Each club costs {stake}."),
            (true, true) => format!("Each club but the jack costs {stake}."),
        },
        Contract::NoQueens => format!("Each queen costs {stake}."),
        Contract::KingAndLast => format!("The king of clubs and the last trick cost {stake} each."),
        Contract::Solitaire => {
            format!("A row starts with its 9, then 8. The first out wins {stake}.")
        }
    }
}

pub(super) fn rule(rule: Rule) -> String {
    String::from(match rule {
        Rule::DealFirst => "Nobody acts until the cards are dealt.",
        Rule::NothingAfterTheEnd => "Nobody acts once the match is over.",
        Rule::OnlyOnTurn => "Only the seat on turn moves.",
        Rule::OwnHand => "A seat plays from its own hand.",
        Rule::RequestEnd => {
            "In Hardenberg, one request for the end is open to any seat at any time: \
             the running game is finished, and one more is played."
        }
        Rule::Challenge => {
            "In a solitaire that allows false passes, each seat may once challenge another that \
             has passed."
        }
        Rule::Rows => "A row starts with its 9, takes its 8 next, and then grows at either end.",
        Rule::BonusTurn => "After an ace the seat may lay another card, or pass without offence.",
        Rule::FalsePassRefused => {
            "A seat passes only if no card fits; at this table a false pass is refused."
        }
        Rule::FalsePassCosts => {
            let stake = Contract::Solitaire.stake();
            return format!(
                "A seat passes only if no card fits; a false pass that is caught costs {stake} points."
            );
        }
        Rule::Lead => "The seat that leads plays any card of its hand.",
        Rule::BeatOrTake => {
            "A seat may always take the trick, or beat its top card: with a higher card of that \
             suit, its own trump on another suit, or a jack. Only a higher jack beats a jack."
        }
        Rule::FollowSuit => {
            "A seat that can follow what was led must, and else plays any card. \
             The jacks are a suit of their own."
        }
        Rule::TrickWinner => {
            "The highest jack wins a trick or, without one, the highest card of the suit led. \
             The winner leads."
        }
        Rule::Ranks => {
            "A suit ranks ace, king, queen, 10 and down. \
             The jacks rank clubs, spades, hearts, diamonds."
        }
        Rule::ChallengeStakes => {
            "Each seat has one challenge. If it catches a false pass, the round ends. \
             If not, it costs nothing."
        }
        Rule::OwnTrump => "Each seat has a trump suit of its own, for the cards that it lays.",
        Rule::CompleteTrick => {
            "With a card from every seat the trick leaves the game, and whoever completed it leads."
        }
    })
}
