//! The statements of one line, or of a line and those that it is wrapped onto.

use super::{
    Mistake, Statement, Step,
    asides::{ALL_BRACKETS, BRACES},
    line::{Line, Place},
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
        let mut passage = Some(&line)
            .filter(|_| has_brackets)
            .map(|line| Self::without_remarks(line.clone(), BRACES, setting))
            .filter(|it| it.mistake.is_none() && !it.lacks_a_seat())
            .unwrap_or_else(|| Self::without_remarks(line, ALL_BRACKETS, setting));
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

    pub(super) fn lacks_a_seat(&self) -> bool {
        self.steps.iter().any(|it| matches!(it.statement, Statement::Action(None, _)))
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
