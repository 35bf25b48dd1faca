//! The real match code, without sockets and on a simulated clock, over a store that misbehaves.
//!
//! `world` runs the servers and crashes them, `callers` play and write a history, `store` makes
//! the faults, and `checker` judges the history by the stored logs. All luck comes from one seed.

mod callers;
mod checker;
mod history;
mod store;
mod world;

use std::{collections::BTreeMap, ops::Range, panic::catch_unwind};

use self::{
    store::Honesty,
    world::{Run, Setup},
};
use crate::tools::{assert_says, setting};

fn seeds() -> Range<u64> {
    match std::env::var_os("STICH_TEST_SEED") {
        Some(_) => setting("STICH_TEST_SEED", 0)..setting("STICH_TEST_SEED", 0) + 1,
        None => 0..setting("STICH_TEST_SEEDS", 3),
    }
}

fn run(setup: Setup) -> Run {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_time().start_paused(true).build().unwrap().block_on(world::run(setup))
}

fn holds_with(servers: usize) {
    let mut totals = BTreeMap::<&str, u64>::new();
    for seed in seeds() {
        let judged = catch_unwind(|| {
            let run = run(Setup { seed, servers, honesty: Honesty::Honest });
            checker::check(&run).map(|()| run.counts)
        });
        match judged.unwrap_or_else(|_| Err("a panic".into())) {
            Ok(counts) => counts.iter().for_each(|(it, n)| *totals.entry(it).or_default() += n),
            Err(problem) => panic!("{problem}\nRun it again with STICH_TEST_SEED={seed}"),
        }
    }
    println!("{servers} server(s), seeds {:?}: {totals:#?}", seeds());
    if seeds().count() > 1 {
        for fault in ["failures after success", "stalls", "hang-ups", "crashes"] {
            assert!(totals.contains_key(fault), "there were no {fault}");
        }
        assert_eq!(totals.contains_key("lost notices"), servers > 1);
    }
}

#[test]
fn one_server_keeps_its_word() {
    holds_with(1);
}

#[test]
fn two_servers_on_one_store_keep_their_word() {
    holds_with(2);
}

#[test]
fn a_seed_gives_the_same_logs_again() {
    for seed in seeds().step_by(10) {
        for servers in [1, 2] {
            let logs = || run(Setup { seed, servers, honesty: Honesty::Honest }).logs;
            assert!(logs() == logs(), "seed {seed} with {servers} server(s)");
        }
    }
}

#[test]
fn the_checker_notices_an_answer_that_comes_before_its_write() {
    let run = run(Setup { seed: 0, servers: 1, honesty: Honesty::AnswersEarly });
    assert_says(&checker::check(&run).unwrap_err(), "before it was durable");
}
