//! Values on their way into and out of columns.

use stich_eventlog::{MatchId, Sequence, Time};
use tokio_postgres::Row;

use crate::{Listing, StoreError};

pub(super) fn nanos(time: Time) -> i64 {
    time.0.try_into().unwrap_or(i64::MAX)
}

pub(super) fn column<'a, T: tokio_postgres::types::FromSql<'a>>(
    row: &'a Row,
    index: usize,
) -> Result<T, StoreError> {
    row.try_get(index).map_err(damaged)
}

pub(super) fn match_id(row: &Row, index: usize) -> Result<MatchId, StoreError> {
    column::<&str>(row, index)?.parse().map_err(damaged)
}

pub(super) fn sequence(row: &Row, index: usize) -> Result<Sequence, StoreError> {
    column::<i64>(row, index)?.try_into().map(Sequence).map_err(damaged)
}

pub(super) fn listing(row: &Row, index: usize) -> Result<Listing, StoreError> {
    prost::Message::decode(column::<&[u8]>(row, index)?).map(Listing).map_err(damaged)
}

pub(super) fn ensure_no_stub(row: &Row, index: usize) -> Result<(), StoreError> {
    column::<Option<Vec<u8>>>(row, index)?.map_or(Ok(()), |it| Err(StoreError::of_stub(it.into())))
}

pub(super) fn damaged(error: impl ToString) -> StoreError {
    StoreError::Damaged(error.to_string())
}
