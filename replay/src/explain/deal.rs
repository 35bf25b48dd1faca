//! `--deal`: from the commitment and the cuts to the hands.

use stich_audit::explain::{Commitment, CutProof, DealProof, Origin, RoundDeal};
use stich_engine::Deal;
use stich_story::prose::{count, sentence};

use super::page::{Page, place};
use crate::{audit::for_whom_deals_are_proved, words::hex};

impl Page<'_> {
    pub(super) fn deals(&mut self, proof: &DealProof) {
        proof.commitment.iter().for_each(|it| self.commitment(it));
        proof.rounds.iter().for_each(|it| self.deal(it));
        if proof.commitment.is_none() {
            self.heading(
                "A transcript has no commitment and no cuts: it proves nothing of the shuffle.",
            );
        } else if proof.rounds.iter().any(|it| matches!(it.origin, Origin::Shuffled { .. })) {
            self.heading(for_whom_deals_are_proved(&self.loaded.report));
            self.line(
                "It does not show that the operator kept the hands secret, or never vetoed a deal \
                 by aborting.",
            );
        }
    }

    fn commitment(&mut self, it: &Commitment) {
        self.heading("Fixed before any card was dealt:");
        self.item("Commitment", it.hash);
        self.item(
            "",
            "The server's, in event 1, before anyone joined. It fixes every round's secret.",
        );
        for (seat, &cut) in it.cuts.iter() {
            let name = self.loaded.players()[seat].name.as_deref().unwrap_or_default();
            let Some(CutProof { entropy, bound_at, revealed_at, is_signed }) = cut else {
                self.item(seat, format_args!("{name} did not cut."));
                continue;
            };
            let signed = if is_signed { "signed" } else { "unsigned" };
            let when =
                format!("bound by its hash in event {bound_at}, revealed in event {revealed_at}");
            self.item(seat, hex(&entropy));
            self.item("", format_args!("{name}'s cut: {when}, {signed}."));
        }
    }

    fn deal(&mut self, &RoundDeal { round, dealer, at, origin }: &RoundDeal) {
        let name = self.round_name(round);
        self.heading(sentence(&format!("{name}, dealt by {dealer} at {}", place(at))));
        match origin {
            Origin::Typed(deal) => self.hands(&deal),
            Origin::Open(deal) => {
                self.line("An open deal: the host chose these cards, and anyone could see them.");
                self.hands(&deal);
            }
            Origin::Unknown => self.line(
                "No secret that fits the commitment is revealed for it, so the hands are not known.",
            ),
            Origin::Shuffled { secret, revealed_at, seed, deal } => {
                let when = revealed_at.map(|at| format!("in {}", place(at)));
                let (when, times) = (when.unwrap_or("at the round's end".into()), count(round, "time"));
                self.item("Secret", hex(&secret));
                self.item("", format_args!("Revealed {when}. Hashed {times}, it gives the commitment."));
                self.item("Seed", seed);
                self.item("", "The hash of the secret and the cuts. Shuffling with it gives:");
                self.hands(&deal);
                if revealed_at.is_some() {
                    self.item("", "These are the hands that the record shows, and that were played.");
                }
            }
        }
    }

    fn hands(&mut self, deal: &Deal) {
        deal.hands().iter().for_each(|(seat, hand)| self.item(seat, hand));
    }
}
