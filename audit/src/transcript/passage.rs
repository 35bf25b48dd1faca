//! The statements of one line, or of a line and those that it is wrapped onto.

use stich_engine::{Action, Seat};

use super::{
    Mistake, Statement, Step,
    asides::{ALL_BRACKETS, BRACES},
    line::{Line, Place, has_lone_dash},
    play::Senses,
    statement::Setting,
};

/// What some text says, up to any mistake.
#[derive(Default)]
pub(super) struct Passage {
    pub steps: Vec<Step>,
    pub mistake: Option<Mistake>,
    /// It ends within an action, a hand or a remark, so the next line may go on with it.
    pub is_open: bool,
}

impl Passage {
    pub(super) fn read(mut line: Line<'_>, setting: Setting) -> Self {
        let mut comments = line.take_comments();
        let has_brackets = line.words.iter().any(|it| it.gap.contains(['(', '[']));
        // `(N 4H) (E KH)` is play. So brackets hold a remark only where they must.
        let grouped = has_brackets.then(|| Self::without_remarks(line.clone(), BRACES, setting));
        let plain = Self::without_remarks(line, ALL_BRACKETS, setting);
        let is_better = |it: &Self| {
            it.mistake.is_none() && (!it.lacks_a_seat() || it.actions().eq(plain.actions()))
        };
        let mut passage = grouped.filter(is_better).unwrap_or(plain);
        passage.steps.extend(comments.iter_mut().filter_map(|it| it.note_if_play("a comment")));
        passage
    }

    fn without_remarks(mut line: Line<'_>, openers: &[char], setting: Setting) -> Self {
        let (remarks, is_in_remark) = line.take_remarks(openers);
        let mut readings = Senses::ALL.into_iter().map(|senses| {
            let mut steps = Vec::new();
            line.read = 0;
            let mistake = line.statements(setting, senses, &mut steps).err();
            Self { steps, mistake, is_open: false }
        });
        let usual = readings.next().unwrap_or_default();
        let mut passage = match usual.mistake {
            Some(_) => readings.find(|it| it.mistake.is_none()).unwrap_or(usual),
            None => usual,
        };
        passage.is_open = match (&passage.mistake, passage.steps.last()) {
            (Some(mistake), _) => mistake.place == Place::End || is_in_remark,
            (None, Some(Step { statement: Statement::Deal(_, hand), .. })) => {
                hand.len() < setting.rules.hand_size() as usize
            }
            (None, _) => false,
        };
        let lacks_a_seat = passage.lacks_a_seat();
        if let Some((first, last)) = line.words.first().zip(line.words.last())
            && lacks_a_seat
        {
            // Words stand in for their text, since `-` is no lone dash in `Kreuz-Bube`.
            let text: String = line.words.iter().flat_map(|it| [it.gap, "x"]).collect();
            let end = last.rest.split(|c: char| c.is_alphanumeric() || c == '#').next();
            if has_lone_dash(&(text + end.unwrap_or_default())) {
                let at = passage.steps.iter().position(|it| it.statement.is_play()).unwrap_or(0);
                passage.steps.insert(at, Step { line: first.line, statement: Statement::Dash });
            }
        }
        for mut remark in remarks {
            let is_seat =
                lacks_a_seat && remark.holds_at(0, |it| it.seat().is_ok() && it.is_done());
            passage.steps.extend(match is_seat {
                true => Some(remark.note("names a seat, but is a remark")),
                false => remark.note_if_play("a remark"),
            });
        }
        passage
    }

    fn actions(&self) -> impl Iterator<Item = (Option<Seat>, Action)> {
        self.steps.iter().filter_map(|it| match &it.statement {
            Statement::Action(seat, typed) => Some((*seat, typed.action)),
            _ => None,
        })
    }

    pub(super) fn lacks_a_seat(&self) -> bool {
        self.actions().any(|(seat, _)| seat.is_none())
    }

    /// Whether the line that was joined to an open passage is plainly no part of it.
    pub(super) fn is_overrun(&self, setting: Setting) -> bool {
        let is_too_many = |it: &Step| match &it.statement {
            Statement::Deal(_, hand) => hand.len() > setting.rules.hand_size() as usize,
            _ => false,
        };
        self.mistake.as_ref().is_some_and(|it| it.place == Place::FirstWord && !self.is_open)
            || self.steps.iter().any(is_too_many)
    }
}

impl From<Result<Vec<Step>, Mistake>> for Passage {
    fn from(read: Result<Vec<Step>, Mistake>) -> Self {
        match read {
            Ok(steps) => Self { steps, ..Self::default() },
            Err(mistake) => Self { mistake: Some(mistake), ..Self::default() },
        }
    }
}
