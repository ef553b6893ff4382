//! Calls that run out of memory, each in a child process with a cap on its address space.

#![cfg(target_os = "linux")]

mod graphs;
mod grids;

use std::process::Command;
use std::{env, thread};

use gridpaths::Error;

/// Set in the child.
const IS_CAPPED: &str = "GRIDPATHS_TEST_IS_CAPPED";

/// Runs the calling test again in a child process, where `body` runs under a cap of `megabytes`.
///
/// The program and its threads take up to 20 of them. Call this once in a test, and build the input
/// inside `body`.
fn under_cap(megabytes: usize, body: impl FnOnce()) {
    if env::var_os(IS_CAPPED).is_some() {
        // Rayon panics if it cannot start its threads, so they get their stacks first.
        rayon::broadcast(|_| ());
        return body();
    }
    let thread = thread::current();
    let test = thread.name().expect("a test's thread has its name");
    let child = Command::new("sh")
        .args(["-c", &format!(r#"ulimit -v {} && exec "$@""#, megabytes << 10), "sh"])
        .arg(env::current_exe().unwrap())
        .args([test, "--exact", "--include-ignored", "--nocapture"])
        // Each thread and each arena takes address space, and so does reading a backtrace.
        .envs([("RAYON_NUM_THREADS", "2"), ("MALLOC_ARENA_MAX", "1"), ("RUST_BACKTRACE", "0")])
        .env_remove("RUST_MIN_STACK")
        .env(IS_CAPPED, "1")
        .output()
        .unwrap();
    let [out, err] = [&child.stdout, &child.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    // A name that matches no test would succeed too.
    assert!(child.status.success() && out.contains(" 1 passed"), "{}\n{out}{err}", child.status);
}

#[track_caller]
fn assert_too_large<T>(result: Result<T, Error>) {
    let error = result.err();
    assert!(matches!(error, Some(Error::TooLarge { .. })), "{error:?} instead of TooLarge");
}
