//! Cycles of floats that are negative by rounding alone, such as `0.3, -0.1, -0.2`.
//!
//! No distance is defined around a negative cycle, however slight. So the edges of such a cycle are
//! *padded*: raised by a few units in their last place. To leave all other edges as they are, the graph
//! is narrowed down to the [`Knot`]s that cycles near zero make, and each of those gets the least padding
//! that it needs.
//!
//! A padded graph is solved exactly. A distance is then within half a unit of the padded sum, so making
//! an edge of it never calls for more padding, however often a user does so.

use super::graph::ExactGraph;
use super::knot::Knot;
use super::{Potentials, check_cycles};
use crate::Error;
use crate::encode::source::{BySlot, Source};
use crate::support::memory;
use crate::support::parallel::real;
use crate::support::progress::Progress;
use crate::weight::layout::{Kind, Number};
use crate::weight::rounding::{PaddingLevel, epsilon_of, is_whole, raised};

/// The rounding that the weights of a cycle may have come with, in ε times their sizes.
const GIVEN_ROUNDING: f64 = 2.0;

/// The level of each part of each slot. It is empty if nothing is padded.
#[derive(Default)]
pub(in crate::encode) struct Padding(Vec<PaddingLevel>);

impl Padding {
    /// The padding after which the graph has no negative cycle, or a cycle that rounding cannot explain.
    pub(in crate::encode) fn find(
        graph: ExactGraph<'_>,
        progress: &Progress<'_>,
    ) -> Result<Self, Error> {
        let part_count = graph.parts.count;
        let mut levels = memory::filled(PaddingLevel::NONE, graph.shape.slot_count() * part_count)?;
        // With each knot, the part and the bound by which it was cut from a larger one.
        let mut open =
            memory::collect(Knot::all_of(graph.shape)?.into_iter().map(|knot| (knot, None)))?;
        while let Some((knot, cut)) = open.pop() {
            let Some(remedy) = Remedy::find(&knot, graph, progress)? else { continue };
            let bound = remedy.slack_bound();
            let is_much_tighter =
                cut.is_none_or(|(part, last)| remedy.part > part || bound < last / 2.0);
            if is_much_tighter && !remedy.are_all_within(bound) {
                let knots = knot.split(|edge| remedy.is_within(edge, bound))?.into_iter();
                memory::extend(&mut open, knots.map(|knot| (knot, Some((remedy.part, bound)))))?;
                continue;
            }
            remedy.check_rounding()?;
            remedy.check_later_parts(progress)?;
            for &slot in knot.slots() {
                levels[slot * part_count..][..part_count].copy_from_slice(&remedy.levels);
            }
        }
        Ok(Self(levels))
    }

    #[inline]
    pub(super) fn level(&self, slot: usize, part: usize, part_count: usize) -> PaddingLevel {
        self.0.get(slot * part_count + part).copied().unwrap_or(PaddingLevel::NONE)
    }

    /// For each node, the highest level in the first part of its edges. It is empty if nothing is padded.
    pub(super) fn by_node(&self, graph: ExactGraph<'_>) -> Result<Vec<PaddingLevel>, Error> {
        let node_count = if self.0.is_empty() { 0 } else { graph.shape.node_count() };
        let level = |slot: usize| self.level(slot, 0, graph.parts.count);
        let levels = BySlot { shape: graph.shape, value: level };
        let highest =
            |from: usize| levels.fold(from, PaddingLevel::NONE, |all, _, one| all.max(one));
        memory::collect((0..node_count).map(highest))
    }
}

/// A quick test, which spares most negative cycles the search for a padding.
pub(in crate::encode) fn may_be_rounding(
    graph: ExactGraph<'_>,
    cycle: &[usize],
) -> Result<bool, Error> {
    // More than any knot gets, though its level is rounded up.
    let epsilons = 4.0 * most_epsilons(graph.shape.node_count());
    Ok(graph.parts.float_part().is_some() && !is_negative_beyond(graph, cycle, epsilons)?)
}

/// The most that rounding can explain in a cycle among so many nodes, in ε times its size.
fn most_epsilons(node_count: usize) -> f64 {
    GIVEN_ROUNDING + real(node_count)
}

/// Whether a cycle adds up to less than zero. A float part counts as zero if raising its terms by so
/// many ε makes up for what it lacks.
fn is_negative_beyond(
    graph: ExactGraph<'_>,
    cycle: &[usize],
    epsilons: f64,
) -> Result<bool, Error> {
    let numbers = &|slot: usize, part: usize| {
        raised(graph.parts.kind(part), graph.number(slot, part), epsilons)
    };
    let (slots, raised) = (graph.slots_around(cycle)?, ExactGraph { numbers, ..graph });
    let mut deciding =
        (0..graph.parts.count).take_while(|&part| graph.sign_of_sum(&slots, part).is_le());
    Ok(deciding.any(|part| raised.sign_of_sum(&slots, part).is_lt()))
}

/// Fails if a cycle of a knot [is negative beyond](is_negative_beyond) so many ε.
fn check_cycle(
    knot: &Knot,
    graph: ExactGraph<'_>,
    cycle: &[usize],
    epsilons: f64,
) -> Result<(), Error> {
    if knot.view(graph, |_, number| number, |own| is_negative_beyond(own, cycle, epsilons))? {
        return Err(Error::negative_cycle(memory::collect(
            cycle.iter().map(|&node| knot.nodes[node]),
        )?));
    }
    Ok(())
}

/// The least padding of all edges of a knot that leaves it no negative cycle.
struct Remedy<'a> {
    knot: &'a Knot,
    graph: ExactGraph<'a>,
    /// One for each part.
    levels: Vec<PaddingLevel>,
    /// The first part that is padded. The other fields are about that.
    part: usize,
    /// A cycle that needs all of the padding.
    worst_cycle: Vec<usize>,
    /// Those of the padded knot.
    potentials: Potentials,
    /// What each edge gains.
    gains: Vec<f64>,
}

impl<'a> Remedy<'a> {
    /// Raises the level of a part for each negative cycle, until there is none. It gives `None` if the
    /// knot needs no padding.
    fn find(
        knot: &'a Knot,
        graph: ExactGraph<'a>,
        progress: &Progress<'_>,
    ) -> Result<Option<Self>, Error> {
        let ExactGraph { parts, .. } = graph;
        let (mut levels, mut worst) =
            (vec![PaddingLevel::NONE; parts.count], None::<(usize, Vec<usize>)>);
        loop {
            // Bellman–Ford reads each of them many times.
            let mut padded = memory::with_capacity(knot.slots().len() * parts.count)?;
            for &slot in knot.slots() {
                let levels = levels.iter().enumerate();
                padded.extend(
                    levels.map(|(part, level)| {
                        level.apply(parts.kind(part), graph.number(slot, part))
                    }),
                );
            }
            let numbers = &|edge: usize, part: usize| padded[edge * parts.count + part];
            let own = ExactGraph { shape: knot.shape(), parts, numbers };

            let cycle =
                match Potentials::new(own, worst.as_ref().map_or(0, |worst| worst.0), progress) {
                    Err(Error::NegativeCycle { cycle, .. }) => cycle,
                    outcome => {
                        let (potentials, Some((part, worst_cycle))) = (outcome?, worst) else {
                            return Ok(None);
                        };
                        let gain = |(edge, &slot)| {
                            own.number(edge, part).to_f64() - graph.number(slot, part).to_f64()
                        };
                        let gains = memory::collect(knot.slots().iter().enumerate().map(gain))?;
                        return Ok(Some(Self {
                            knot,
                            graph,
                            levels,
                            part,
                            worst_cycle,
                            potentials,
                            gains,
                        }));
                    }
                };
            check_cycle(knot, graph, &cycle, most_epsilons(knot.nodes.len()))?;
            let edges = own.slots_around(&cycle)?;
            let part = (0..parts.count).find(|&part| own.sign_of_sum(&edges, part).is_lt());
            let part = part.expect("the cycle is negative");
            levels[part] = levels[part].next();
            if worst.as_ref().is_none_or(|(first, _)| part <= *first) {
                worst = Some((part, cycle));
            }
        }
    }

    /// No edge of a negative cycle has more slack than this, beyond its own gain.
    ///
    /// The slacks of such a cycle add up to less than its gains. So one edge can have only as much to
    /// spare as the others lack, and the cycle leaves each node once.
    fn slack_bound(&self) -> f64 {
        let lack = |edge: usize| if self.is_within(edge, 0.0) { self.gains[edge] } else { 0.0 };
        let lacks = BySlot { shape: self.knot.shape(), value: lack };
        let most = |from: usize| lacks.fold(from, 0.0, |most: f64, _, lack| most.max(lack));
        // With room for the rounding of these floats.
        2.0 * (0..self.knot.nodes.len()).map(most).sum::<f64>()
    }

    fn is_within(&self, edge: usize, bound: f64) -> bool {
        self.potentials.slacks[edge] <= self.gains[edge] + bound
    }

    fn are_all_within(&self, bound: f64) -> bool {
        (0..self.gains.len()).all(|edge| self.is_within(edge, bound))
    }

    /// Fails if the worst cycle lacks more than rounding explains.
    ///
    /// One of its edges may be a distance that was added up along a long route of the knot. Each step of
    /// that route adds an error of ε times the sum so far, which is at most the range of the potentials.
    fn check_rounding(&self) -> Result<(), Error> {
        let Self { knot, graph, part, ref worst_cycle, .. } = *self;
        let Kind::Float { digits } = graph.parts.kind(part) else { return Ok(()) };
        if check_cycle(knot, graph, worst_cycle, GIVEN_ROUNDING).is_ok() {
            return Ok(());
        }
        let number = |edge: usize| graph.number(knot.slots()[edge], part).to_f64();
        let edges = knot.view(graph, |_, number| number, |own| own.slots_around(worst_cycle))?;
        // Both are times ε, so that they cannot overflow.
        let range = epsilon_of(digits) * self.potentials.range;
        let size: f64 = edges.into_iter().map(|edge| epsilon_of(digits) * number(edge).abs()).sum();

        // The route is about as near to zero as the cycle is, which not all of the knot need be.
        let bound = 4.0 * self.levels[part].epsilons() * (range + size);
        let near = knot.split(|edge| self.is_within(edge, bound))?;
        let around =
            near.iter().find(|near| near.nodes.binary_search(&knot.nodes[worst_cycle[0]]).is_ok());
        let steps = around.map_or(0, |around| around.nodes.len()).max(worst_cycle.len());

        // The mantissa holds whole numbers up to 2/ε.
        let sums_are_exact =
            range < 2.0 && (0..self.gains.len()).all(|edge| is_whole(number(edge)));
        let added = if sums_are_exact { 0.0 } else { real(steps) * (range / size).min(1.0) };
        check_cycle(knot, graph, worst_cycle, GIVEN_ROUNDING + added)
    }

    /// Padding one part of a pair would hide a cycle that is zero there, and negative in a later part.
    fn check_later_parts(&self, progress: &Progress<'_>) -> Result<(), Error> {
        let Self { knot, graph, part: padded, .. } = *self;
        if padded + 1 == graph.parts.count {
            return Ok(());
        }
        let later =
            |part: usize, number: Number| if part > padded { number } else { number.zero() };
        match knot.view(graph, later, |own| check_cycles(own, progress)) {
            Err(Error::NegativeCycle { cycle, .. }) => {
                check_cycle(knot, graph, &cycle, most_epsilons(knot.nodes.len()))
            }
            outcome => outcome,
        }
    }
}
