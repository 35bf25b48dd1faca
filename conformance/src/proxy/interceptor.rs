//! Where a scenario sees, holds and changes the messages that pass the proxy.

use std::{
    sync::{Mutex, PoisonError},
    time::Duration,
};

use stich_proto::v1;
use tokio::sync::{mpsc, oneshot, watch};
use tonic::Status;

use super::message::{Message, Payload};

type Test = Box<dyn FnMut(&Message) -> bool + Send>;
type Rewrite = Box<dyn Fn(&mut Message) + Send>;

enum Handling {
    Refuse(Status),
    Replace(Vec<Message>),
}

/// A message that waits in the proxy. Dropping this lets it pass.
pub(crate) struct HeldMessage {
    pub(crate) message: Message,
    handling: oneshot::Sender<Handling>,
}

impl HeldMessage {
    /// The message is lost, and the client's call ends with this status.
    pub(crate) fn refuse(self, status: Status) {
        let _ = self.handling.send(Handling::Refuse(status));
    }

    /// Lets the message pass, changed.
    pub(crate) fn change(mut self, change: impl FnOnce(&mut Message)) {
        change(&mut self.message);
        let _ = self.handling.send(Handling::Replace(vec![self.message]));
    }

    /// Sends these down the stream in the message's place.
    pub(crate) fn replace(self, updates: Vec<v1::WatchResponse>) {
        let _ =
            self.handling.send(Handling::Replace(updates.into_iter().map(Message::from).collect()));
    }
}

/// Holds every message that passes a test, until it is dropped.
pub(crate) struct Breakpoint(mpsc::UnboundedReceiver<HeldMessage>);

impl Breakpoint {
    pub(crate) async fn next(&mut self) -> HeldMessage {
        match self.0.recv().await {
            Some(held) => held,
            None => std::future::pending().await,
        }
    }
}

#[derive(Default)]
struct Hooks {
    rewrites: Vec<Rewrite>,
    breakpoints: Vec<(Test, mpsc::UnboundedSender<HeldMessage>)>,
}

#[derive(Default)]
pub(crate) struct Interceptor {
    hooks: Mutex<Hooks>,
    /// The conversation as the client had it: what it sent, and what it was given.
    log: watch::Sender<Vec<Message>>,
    /// The sequence of the newest view that the client has been given.
    newest: watch::Sender<u32>,
}

impl Interceptor {
    pub(crate) fn break_on(
        &self,
        test: impl FnMut(&Message) -> bool + Send + 'static,
    ) -> Breakpoint {
        let (sender, receiver) = mpsc::unbounded_channel();
        self.hooks().breakpoints.push((Box::new(test), sender));
        Breakpoint(receiver)
    }

    /// From now on, every message goes through `rewrite`.
    pub(crate) fn rewrite(&self, rewrite: impl Fn(&mut Message) + Send + 'static) {
        self.hooks().rewrites.push(Box::new(rewrite));
    }

    pub(crate) fn note(&self, note: &'static str) {
        self.record(Message::Note(note));
    }

    /// The first thing that `pick` finds in the conversation so far.
    pub(crate) fn find<T>(&self, pick: impl FnMut(&Message) -> Option<T>) -> Option<T> {
        self.log.borrow().iter().find_map(pick)
    }

    pub(crate) fn has(&self, test: impl FnMut(&Message) -> bool) -> bool {
        self.log.borrow().iter().any(test)
    }

    /// Waits until the conversation has a message that passes the test.
    pub(crate) async fn sees(&self, test: impl Fn(&Message) -> bool) {
        drop(self.log.subscribe().wait_for(|log| log.iter().any(&test)).await);
    }

    /// Waits until the client has been given no newer view for this long.
    pub(crate) async fn stands_still(&self, time: Duration) {
        let mut newest = self.newest.subscribe();
        while let Ok(Ok(())) = tokio::time::timeout(time, newest.changed()).await {}
    }

    pub(crate) fn last_lines(&self, count: usize) -> Vec<String> {
        let log = self.log.borrow();
        log.iter().skip(log.len().saturating_sub(count)).map(Message::to_string).collect()
    }

    /// Takes a request from the client.
    pub(super) async fn inbound<T: Payload>(&self, request: T) -> Result<T, Status> {
        self.record(request.clone().into());
        let passed = self.pass(request.into()).await.map_err(|status| self.fail(status))?;
        only(passed)
    }

    /// Gives the client a reply.
    pub(super) async fn reply<T: Payload>(&self, reply: Result<T, Status>) -> Result<T, Status> {
        only(self.outbound(reply).await?)
    }

    /// Gives the client what becomes of one message from the server.
    pub(super) async fn outbound<T: Payload>(
        &self,
        reply: Result<T, Status>,
    ) -> Result<Vec<Message>, Status> {
        let passed = async { self.pass(reply?.into()).await };
        let passed = passed.await.map_err(|status| self.fail(status))?;
        passed.iter().cloned().for_each(|message| self.record(message));
        Ok(passed)
    }

    async fn pass(&self, mut message: Message) -> Result<Vec<Message>, Status> {
        let (handling, decided) = oneshot::channel();
        {
            let mut hooks = self.hooks();
            hooks.rewrites.iter().for_each(|rewrite| rewrite(&mut message));
            hooks.breakpoints.retain(|(_, breakpoint)| !breakpoint.is_closed());
            let mut breakpoints = hooks.breakpoints.iter_mut();
            match breakpoints.find_map(|(test, breakpoint)| test(&message).then_some(breakpoint)) {
                Some(breakpoint) => {
                    drop(breakpoint.send(HeldMessage { message: message.clone(), handling }))
                }
                None => drop(handling),
            }
        }
        match decided.await {
            Ok(Handling::Refuse(status)) => Err(status),
            Ok(Handling::Replace(messages)) => Ok(messages),
            Err(_released) => Ok(vec![message]),
        }
    }

    fn fail(&self, status: Status) -> Status {
        self.record(Message::Error(status.clone()));
        status
    }

    fn record(&self, message: Message) {
        let sequence = message.view().map_or(0, |view| view.sequence);
        self.newest
            .send_if_modified(|newest| sequence > std::mem::replace(newest, sequence.max(*newest)));
        // A client that spins must not fill the memory before its time is up.
        const LIMIT: usize = 20_000;
        self.log.send_if_modified(|log| {
            let has_room = log.len() < LIMIT;
            log.extend(has_room.then_some(message));
            has_room
        });
    }

    fn hooks(&self) -> std::sync::MutexGuard<'_, Hooks> {
        self.hooks.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn only<T: Payload>(messages: Vec<Message>) -> Result<T, Status> {
    let payload = messages.into_iter().next().and_then(T::unpack);
    payload.ok_or_else(|| Status::internal("the proxy has mixed up its messages"))
}
