//! The client package's messages and errors, so that a bot meets the same ones as on a server.

use prost::{Message, Name};
use pyo3::{
    exceptions::PyValueError,
    intern,
    prelude::*,
    sync::PyOnceLock,
    types::{PyBytes, PyType},
};
use stich_engine::Refusal;
use stich_eventlog::Fault;
use stich_proto::{Rejection, v1};

use crate::arguments::{Given, wrong_type};

/// A message that has a class of the same name in `stich.v1`.
pub(crate) trait Shared: Message + Name + Default {
    fn class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>>;

    fn to_python<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let encoded = PyBytes::new(py, &self.encode_to_vec());
        Self::class(py)?.call_method1(intern!(py, "FromString"), (encoded,))
    }

    /// `None` for a value of another type.
    fn if_one(given: Given) -> PyResult<Option<Self>> {
        if !given.is_instance(Self::class(given.py())?)? {
            return Ok(None);
        }
        let encoded = given.call_method0(intern!(given.py(), "SerializeToString"))?;
        let decoded = Self::decode(encoded.cast::<PyBytes>()?.as_bytes());
        decoded.map(Some).map_err(|why| PyValueError::new_err(why.to_string()))
    }

    fn from_python(given: Given, name: &str) -> PyResult<Self> {
        Self::if_one(given)?.ok_or_else(|| wrong_type(given, name, &format!("a {}", Self::NAME)))
    }
}

macro_rules! shared {
    ($($message:ty),*) => {$(
        impl Shared for $message {
            fn class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
                static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
                CLASS.import(py, "stich.v1", Self::NAME)
            }
        }
    )*};
}

shared!(v1::View, v1::SeatAction, v1::MatchResult);

/// The subclass of `stich.errors.Refused` for its reason.
pub(crate) fn refused(py: Python<'_>, rejection: Rejection) -> PyErr {
    let Rejection { reason, message, field, .. } = rejection;
    let make = || {
        py.import("stich_engine._errors")?.call_method1("refused", (reason.name(), message, field))
    };
    make().map_or_else(|error| error, PyErr::from_value)
}

#[cold]
pub(crate) fn illegal(py: Python<'_>, refusal: Refusal) -> PyErr {
    match Fault::from(refusal) {
        Fault::Refused(rejection) => refused(py, rejection),
        other => PyValueError::new_err(other.to_string()),
    }
}
