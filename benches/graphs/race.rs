//! Times contenders in one run, and reports each rival as a ratio.

use std::fmt::Write;
use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::Criterion;

/// Criterion needs ten samples, which for slower calls would take the run past ten minutes.
const SAMPLED_BELOW: Duration = Duration::from_millis(100);
/// Slower calls are timed this often, or just once if they are slower still.
const SLOW_RUNS: usize = 5;
const RUN_ONCE_FROM: Duration = Duration::from_secs(3);
/// Contenders take turns for at least this long.
const TURNS_FOR: Duration = Duration::from_secs(2);

/// A call, and the number of jobs that it stands for.
pub type Contender<'a> = (&'a mut dyn FnMut(), f64);

pub struct Outcome {
    pub case: String,
    pub rival: String,
    pub our_seconds: f64,
    pub rival_seconds: f64,
}

pub struct Race {
    filters: Vec<String>,
    pub outcomes: Vec<Outcome>,
}

impl Race {
    /// `None` under `cargo test --all-targets`, which runs the benchmarks too, unoptimised.
    pub fn from_arguments() -> Option<Self> {
        let (flags, filters): (Vec<String>, Vec<String>) =
            std::env::args().skip(1).partition(|word| word.starts_with('-'));
        flags.iter().any(|flag| flag == "--bench").then_some(Self { filters, outcomes: Vec::new() })
    }

    /// Whether the command line selects a case.
    pub fn wants(&self, case: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| case.contains(filter))
    }

    /// The median seconds of a call, dropping its result included.
    pub fn time<T>(&mut self, case: &str, contender: &str, mut call: impl FnMut() -> T) -> f64 {
        self.time_custom(case, contender, |runs| {
            let start = Instant::now();
            (0..runs).for_each(|_| drop(black_box(call())));
            start.elapsed()
        })
    }

    /// The median seconds of one run, given a function that times so many.
    #[allow(clippy::unused_self, reason = "it reads like the other ways to time")]
    pub fn time_custom(
        &mut self,
        case: &str,
        contender: &str,
        mut time: impl FnMut(u32) -> Duration,
    ) -> f64 {
        let first = time(1);
        let mut seconds = vec![first.as_secs_f64()];
        if first < SAMPLED_BELOW {
            let mut criterion = Criterion::default()
                .sample_size(10)
                .nresamples(5_000)
                .warm_up_time(Duration::from_millis(100))
                .measurement_time(SAMPLED_BELOW * 10);
            criterion.benchmark_group(case).bench_function(contender, |bencher| {
                bencher.iter_custom(|runs| {
                    let runs = u32::try_from(runs).expect("a second holds fewer runs");
                    let elapsed = time(runs);
                    seconds.push(elapsed.as_secs_f64() / f64::from(runs));
                    elapsed
                });
            });
            // The earlier ones were warm-up.
            seconds.drain(..seconds.len() - 10);
        } else if first < RUN_ONCE_FROM {
            seconds.extend((1..SLOW_RUNS).map(|_| time(1).as_secs_f64()));
        }
        let median = median(seconds);
        println!("{case}/{contender}: {}", readable(median));
        median
    }

    pub fn record(&mut self, case: &str, our_seconds: f64, rival: &str, rival_seconds: f64) {
        println!("{case}: {}, {rival}: {}", readable(our_seconds), readable(rival_seconds));
        self.outcomes.push(Outcome {
            case: case.to_owned(),
            rival: rival.to_owned(),
            our_seconds,
            rival_seconds,
        });
    }

    /// Times a rival and records it against our time.
    pub fn against<T>(
        &mut self,
        case: &str,
        our_seconds: f64,
        rival: &str,
        call: impl FnMut() -> T,
    ) {
        let rival_seconds = self.time(case, rival, call);
        self.record(case, our_seconds, rival, rival_seconds);
    }

    /// Records the medians of our call and a rival's, which [`take_turns`].
    pub fn by_turns<'a>(
        &mut self,
        case: &str,
        ours: Contender<'a>,
        name: &str,
        rival: Contender<'a>,
    ) {
        let [our_seconds, rival_seconds] = take_turns([ours, rival]);
        self.record(case, our_seconds, name, rival_seconds);
    }

    /// [`duel`](Self::duel), against two rivals.
    pub fn against_two<A, B, C>(
        &mut self,
        case: &str,
        ours: impl FnMut() -> A,
        (first_name, first): (&str, impl FnMut() -> B),
        (second_name, second): (&str, impl FnMut() -> C),
    ) {
        let [ours, first, second] = take_turns([
            (&mut dropping(ours), 1.0),
            (&mut dropping(first), 1.0),
            (&mut dropping(second), 1.0),
        ]);
        self.record(case, ours, first_name, first);
        self.record(case, ours, second_name, second);
    }

    /// [`by_turns`](Self::by_turns), for one job on each side.
    pub fn duel<A, B>(
        &mut self,
        case: &str,
        ours: impl FnMut() -> A,
        name: &str,
        rival: impl FnMut() -> B,
    ) {
        self.by_turns(case, (&mut dropping(ours), 1.0), name, (&mut dropping(rival), 1.0));
    }

    pub fn table(&self) -> String {
        let mut table =
            "| Case | gridpaths | Rival | Its time | Ratio |\n|---|--:|---|--:|--:|\n".to_owned();
        for Outcome { case, rival, our_seconds, rival_seconds } in &self.outcomes {
            let (ours, theirs, ratio) =
                (readable(*our_seconds), readable(*rival_seconds), rival_seconds / our_seconds);
            writeln!(table, "| {case} | {ours} | {rival} | {theirs} | {} |", three_digits(ratio))
                .unwrap();
        }
        table
    }
}

/// The median seconds of one job of each contender. They run by turns, so that a change in the machine's
/// load meets them all. A very slow one runs only once.
pub fn take_turns<const N: usize>(mut contenders: [Contender<'_>; N]) -> [f64; N] {
    let (mut seconds, begun) = ([const { Vec::new() }; N], Instant::now());
    for turn in 0.. {
        if turn >= SLOW_RUNS && begun.elapsed() >= TURNS_FOR {
            break;
        }
        for ((call, _), seconds) in contenders.iter_mut().zip(&mut seconds) {
            if seconds.first().is_none_or(|&first| first < RUN_ONCE_FROM.as_secs_f64()) {
                let start = Instant::now();
                call();
                seconds.push(start.elapsed().as_secs_f64());
            }
        }
    }
    std::array::from_fn(|index| median(std::mem::take(&mut seconds[index])) / contenders[index].1)
}

fn dropping<T>(mut call: impl FnMut() -> T) -> impl FnMut() {
    move || drop(black_box(call()))
}

fn median(mut seconds: Vec<f64>) -> f64 {
    seconds.sort_by(f64::total_cmp);
    seconds[seconds.len() / 2]
}

pub fn readable(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|&(size, _)| seconds >= size).unwrap_or((1e-9, "ns"));
    format!("{} {unit}", three_digits(seconds / size))
}

fn three_digits(value: f64) -> String {
    format!("{value:.*}", usize::from(value < 100.0) + usize::from(value < 10.0))
}
