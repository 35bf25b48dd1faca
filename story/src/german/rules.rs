//! The aims and the rules, in German.

use stich_engine::{Rules, hardenberg::Contract};

use crate::Rule;

pub(super) fn aim(rules: Rules, contract: Option<Contract>) -> String {
    let (house, contract) = match (rules, contract) {
        (Rules::Bauernheinrich, _) => {
            return "Überstich die oberste Karte oder nimm den Stich auf. \
                    Wer zuerst keine Karten mehr hat, gewinnt."
                .into();
        }
        (Rules::Hardenberg(_), None) => {
            return "Fünf Runden sind ein Spiel. Wer am Ende hinten liegt, bekommt den Titel."
                .into();
        }
        (Rules::Hardenberg(house), Some(contract)) => (house, contract),
    };
    let stake = format!("{} Punkte", contract.stake());
    match contract {
        Contract::NoTricks => format!("Jeder Stich kostet {stake}. Nur die Buben sind Trumpf."),
        Contract::NoClubs => match (house.clubs_per_card, house.club_jack_exempt) {
            (false, false) => format!("Jeder Stich mit Kreuz kostet {stake}."),
            (false, true) => format!("Jeder Stich mit Kreuz kostet {stake}; der Bube zählt nicht."),
            (true, false) => format!("Jede Kreuzkarte kostet {stake}."),
            (true, true) => format!("Jede Kreuzkarte außer dem Buben kostet {stake}."),
        },
        Contract::NoQueens => format!("Jede Dame kostet {stake}."),
        Contract::KingAndLast => format!("Der Kreuz-König und der letzte Stich kosten je {stake}."),
        Contract::Solitaire => format!(
            "Eine Reihe beginnt mit der 9, dann kommt die 8. Wer zuerst fertig ist, bekommt {stake}."
        ),
    }
}

pub(super) fn rule(rule: Rule) -> String {
    String::from(match rule {
        Rule::DealFirst => "Gespielt wird erst, wenn gegeben ist.",
        Rule::NothingAfterTheEnd => "Nach dem Ende der Partie wird nicht mehr gespielt.",
        Rule::OnlyOnTurn => "Es spielt nur, wer dran ist.",
        Rule::OwnHand => "Jeder spielt aus der eigenen Hand.",
        Rule::RequestEnd => {
            "Bei Hardenberg darf jederzeit jemand das letzte Spiel ansagen, einmal je Partie: \
             Das laufende Spiel wird beendet, dann folgt noch eines."
        }
        Rule::Challenge => {
            "Lässt die Patience falsches Passen zu, darf jeder einmal jemanden anzweifeln, \
             der gepasst hat."
        }
        Rule::Rows => {
            "Eine Reihe beginnt mit der 9, dann kommt die 8, danach wird an beiden Enden angelegt."
        }
        Rule::BonusTurn => "Nach einem Ass darf man noch eine Karte anlegen oder straflos passen.",
        Rule::FalsePassRefused => {
            "Passen darf nur, wer nicht anlegen kann; an diesem Tisch geht es nicht anders."
        }
        Rule::FalsePassCosts => {
            let stake = Contract::Solitaire.stake();
            return format!(
                "Passen darf nur, wer nicht anlegen kann; wer erwischt wird, verliert {stake} Punkte."
            );
        }
        Rule::Lead => "Wer ausspielt, darf jede Karte seiner Hand spielen.",
        Rule::BeatOrTake => {
            "Man darf den Stich immer aufnehmen oder die oberste Karte stechen: mit einer höheren \
             derselben Farbe, bei einer anderen Farbe mit dem eigenen Trumpf, oder mit einem \
             Buben. Einen Buben sticht nur ein höherer Bube."
        }
        Rule::FollowSuit => {
            "Wer bedienen kann, muss bedienen. Sonst ist jede Karte erlaubt. \
             Die Buben sind eine eigene Farbe."
        }
        Rule::TrickWinner => {
            "Den Stich bekommt der höchste Bube, sonst die höchste Karte der ausgespielten Farbe. \
             Wer ihn bekommt, spielt aus."
        }
        Rule::Ranks => {
            "In einer Farbe gilt Ass, König, Dame, 10 und abwärts. \
             Bei den Buben gilt Kreuz, Pik, Herz, Karo."
        }
        Rule::ChallengeStakes => {
            "Jeder darf einmal anzweifeln. War falsch gepasst, endet die Runde. \
             Sonst kostet es nichts."
        }
        Rule::OwnTrump => {
            "Jeder hat seine eigene Trumpffarbe. Sie zählt nur, wenn er sie selbst legt."
        }
        Rule::CompleteTrick => {
            "Liegt von jedem eine Karte, ist der Stich aus dem Spiel. Wer ihn voll macht, spielt aus."
        }
    })
}
