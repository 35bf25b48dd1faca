//! What servers that start together must take turns at: migrating the tables, and naming their key.

use prost::Message;
use tokio_postgres::{Client, GenericClient, Row, Transaction};

use super::error::PostgresError;
use crate::Listing;

/// A released migration is never changed; the next one is added.
const MIGRATIONS: [&str; 3] = [
    include_str!("migrations/1.sql"),
    include_str!("migrations/2.sql"),
    include_str!("migrations/3.sql"),
];

/// Advisory locks are named by two numbers. The first spells `stic`.
const TAKE_TURNS: &str = "SELECT pg_advisory_xact_lock(1937008995, 1)";

pub(super) async fn exists(client: &impl GenericClient) -> Result<bool, tokio_postgres::Error> {
    client.query_one("SELECT to_regclass('stich_migrations') IS NOT NULL", &[]).await?.try_get(0)
}

/// All of it happens, or none.
pub(super) async fn migrate(client: &mut Client) -> Result<(), PostgresError> {
    match apply_missing(client).await.map_err(PostgresError::Migration)? {
        found if found > MIGRATIONS.len() as i64 => Err(PostgresError::Newer(found)),
        _ => Ok(()),
    }
}

/// Returns the version that the tables had.
async fn apply_missing(client: &mut Client) -> Result<i64, tokio_postgres::Error> {
    let transaction = client.transaction().await?;
    transaction.batch_execute(TAKE_TURNS).await?;
    // Asked first, so that a user who may not create tables can serve ones that exist.
    if !exists(&transaction).await? {
        let create = "CREATE TABLE stich_migrations (version bigint PRIMARY KEY, applied timestamptz DEFAULT now())";
        transaction.batch_execute(create).await?;
    }
    let latest =
        transaction.query_one("SELECT coalesce(max(version), 0) FROM stich_migrations", &[]);
    let latest: i64 = latest.await?.try_get(0)?;
    for (sql, version) in
        MIGRATIONS.into_iter().zip(1i64..).filter(|&(_, version)| version > latest)
    {
        transaction.batch_execute(sql).await?;
        if version == 2 {
            relist(&transaction).await?;
        }
        transaction
            .execute("INSERT INTO stich_migrations (version) VALUES ($1)", &[&version])
            .await?;
        tracing::info!(version, "migrating the database");
    }
    transaction.commit().await?;
    Ok(latest)
}

/// A summary of version 1 has neither its rules version nor its seats.
async fn relist(transaction: &Transaction<'_>) -> Result<(), tokio_postgres::Error> {
    const PAGE: &str = "
        SELECT match_id, ARRAY(
            SELECT event FROM stich_events WHERE match_id = listing.match_id ORDER BY sequence)
        FROM stich_listings AS listing WHERE match_id > $1 ORDER BY match_id LIMIT 64";
    const UPDATE: &str = "
        UPDATE stich_listings SET summary = new.summary
        FROM unnest($1::text[], $2::bytea[]) AS new (match_id, summary)
        WHERE stich_listings.match_id = new.match_id";
    let mut after = String::new();
    loop {
        let (mut ids, mut summaries) = (Vec::new(), Vec::new());
        let rows = transaction.query(PAGE, &[&after]).await?;
        for row in &rows {
            let log = row.try_get::<_, Vec<Vec<u8>>>(1)?.into_iter().map(Into::into).collect();
            after = row.try_get(0)?;
            // A damaged match keeps the summary that it has.
            if let Some(listing) = Listing::of_log(log) {
                ids.push(after.clone());
                summaries.push(listing.0.encode_to_vec());
            }
        }
        if rows.is_empty() {
            return Ok(());
        }
        transaction.execute(UPDATE, &[&ids, &summaries]).await?;
    }
}

/// Returns the keys on record that are not among these. Only if there are none are these recorded.
pub(super) async fn adopt_keys(
    client: &mut Client,
    keys: &[[u8; 32]],
) -> Result<Vec<Row>, tokio_postgres::Error> {
    let keys: Vec<&[u8]> = keys.iter().map(|key| &key[..]).collect();
    let transaction = client.transaction().await?;
    transaction.batch_execute(TAKE_TURNS).await?;
    let others =
        "SELECT public_key FROM stich_keys WHERE public_key <> ALL ($1) ORDER BY public_key";
    let others = transaction.query(others, &[&keys]).await?;
    if others.is_empty() {
        let insert = "INSERT INTO stich_keys SELECT unnest($1::bytea[]) ON CONFLICT DO NOTHING";
        transaction.execute(insert, &[&keys]).await?;
    }
    transaction.commit().await?;
    Ok(others)
}
