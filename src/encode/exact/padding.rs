//! Cycles of floats that are negative by rounding alone, such as `0.3, -0.1, -0.2`.
//!
//! No distance is defined around a negative cycle, however slightly negative. So the edges of such a cycle
//! are *padded*: raised by a few units in their last place. To leave all other edges unchanged, the graph is
//! narrowed down to the [`Component`]s formed by cycles whose sum is near zero. Each of those gets the least
//! padding that removes its negative cycles.
//!
//! A padded graph is solved exactly, so a distance is within half a unit in the last place of the padded sum.
//! If a user then adds an edge of minus that distance, the graph needs no more padding, however often they do
//! so.

use super::Slacks;
use super::component::Component;
use super::graph::ExactGraph;
use crate::Error;
use crate::encode::edge_values::{BySlot, EdgeValues};
use crate::support::lists::id;
use crate::support::memory;
use crate::support::parallel::real;
use crate::support::progress::Progress;
use crate::weight::layout::Kind;
use crate::weight::rounding::{PaddingLevel, epsilon_of, raised};
use crate::weight::scale::Places;

/// The rounding error that the weights of a cycle may already have had in the input, as a multiple of ε times
/// their sizes.
const GIVEN_ROUNDING: f64 = 2.0;

/// The level of each part of each slot. It is empty if nothing is padded.
#[derive(Default)]
pub(in crate::encode) struct Padding(Vec<PaddingLevel>);

/// The `(from, to, level)` of the edges whose first part is padded, in order.
pub(crate) type PaddedEdges = Vec<(u32, u32, PaddingLevel)>;

/// How a component was cut from a larger one: by the slack in one part of the weights.
#[derive(Clone, Copy)]
struct Cut {
    part: usize,
    slack: f64,
}

impl Padding {
    /// Finds a padding that leaves no negative cycle. It fails on a cycle that rounding cannot explain.
    pub(in crate::encode) fn find(
        graph: ExactGraph<'_>,
        progress: &Progress<'_>,
    ) -> Result<Self, Error> {
        let part_count = graph.parts.count;
        let mut levels = memory::filled(PaddingLevel::NONE, graph.shape.slot_count() * part_count)?;
        let mut open = memory::collect(
            Component::all_of(graph.shape)?.into_iter().map(|whole| (whole, None::<Cut>)),
        )?;
        while let Some((component, last)) = open.pop() {
            let Some(remedy) = Remedy::find(&component, graph, progress)? else { continue };
            let cut = Cut { part: remedy.part, slack: remedy.slack_bound() };
            // Halving the slack each time bounds the number of cuts.
            let is_much_tighter =
                last.is_none_or(|last| cut.part > last.part || cut.slack < last.slack / 2.0);
            let is_near = |edge: usize| remedy.is_within(edge, cut.slack);
            if is_much_tighter && !(0..component.slots().len()).all(is_near) {
                memory::extend(
                    &mut open,
                    component.split(is_near)?.into_iter().map(|near| (near, Some(cut))),
                )?;
                continue;
            }
            remedy.check_rounding()?;
            for &slot in component.slots() {
                levels[slot * part_count..][..part_count].copy_from_slice(&remedy.levels);
            }
        }
        Ok(Self(levels))
    }

    #[inline]
    pub(super) fn level(&self, slot: usize, part: usize, part_count: usize) -> PaddingLevel {
        self.0.get(slot * part_count + part).copied().unwrap_or(PaddingLevel::NONE)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn edges(&self, graph: ExactGraph<'_>) -> Result<PaddedEdges, Error> {
        let mut edges = Vec::new();
        for from in (0..graph.shape.node_count()).filter(|_| !self.is_empty()) {
            memory::reserve(&mut edges, graph.shape.out_degree(from))?;
            graph.shape.for_each_slot(from, |to, slot| {
                let level = self.level(slot, 0, graph.parts.count);
                edges.extend((level != PaddingLevel::NONE).then_some((id(from), id(to), level)));
            });
        }
        edges.sort_unstable();
        Ok(edges)
    }
}

/// Whether rounding could explain this negative cycle. This quick test rejects most truly negative cycles
/// without the search for a padding.
pub(in crate::encode) fn may_be_rounding(
    graph: ExactGraph<'_>,
    cycle: &[usize],
) -> Result<bool, Error> {
    let Some(part) = graph.parts.float_part() else { return Ok(false) };
    // An upper bound on the padding of any component, allowing for each level being twice the last.
    let epsilons = 4.0 * (GIVEN_ROUNDING + real(graph.shape.node_count()));
    Ok(!is_negative_beyond(graph, cycle, part, epsilons)?)
}

/// Whether a cycle adds up to less than zero, considering only the parts up to `last`. A float part counts as
/// zero if raising its terms by `epsilons`·ε makes its sum non-negative.
fn is_negative_beyond(
    graph: ExactGraph<'_>,
    cycle: &[usize],
    last: usize,
    epsilons: f64,
) -> Result<bool, Error> {
    let numbers = &|slot: usize, part: usize| {
        raised(graph.parts.kind(part), graph.number(slot, part), epsilons)
    };
    let (slots, raised) = (graph.slots_around(cycle)?, ExactGraph { numbers, ..graph });
    let mut deciding = (0..=last).take_while(|&part| graph.sign_of_sum(&slots, part).is_le());
    Ok(deciding.any(|part| raised.sign_of_sum(&slots, part).is_lt()))
}

/// Fails if a cycle of a component [is negative beyond](is_negative_beyond) so many ε.
fn check_cycle(
    component: &Component,
    graph: ExactGraph<'_>,
    cycle: &[usize],
    last: usize,
    epsilons: f64,
) -> Result<(), Error> {
    if component.view(graph, |own| is_negative_beyond(own, cycle, last, epsilons))? {
        return Err(Error::negative_cycle(memory::collect(
            cycle.iter().map(|&node| component.nodes[node]),
        )?));
    }
    Ok(())
}

/// The least padding of all edges of a component that leaves it no negative cycle.
struct Remedy<'a> {
    component: &'a Component,
    graph: ExactGraph<'a>,
    /// One for each part.
    levels: Vec<PaddingLevel>,
    /// The first part that is padded. The fields below describe that part.
    part: usize,
    /// A cycle that needs all of the padding.
    worst_cycle: Vec<usize>,
    /// The slacks of the component's edges after padding.
    slacks: Slacks,
    /// The amount by which padding raises each edge.
    gains: Vec<f64>,
}

impl<'a> Remedy<'a> {
    /// Finds the padding one part at a time, raising a level for each negative cycle until none is left. It
    /// returns `None` if the component needs no padding.
    fn find(
        component: &'a Component,
        graph: ExactGraph<'a>,
        progress: &Progress<'_>,
    ) -> Result<Option<Self>, Error> {
        let (parts, slots) = (graph.parts, component.slots());
        let (mut levels, mut worst, mut last) =
            (vec![PaddingLevel::NONE; parts.count], None::<(usize, Vec<usize>)>, 0);
        loop {
            // The padded numbers are stored, because Bellman–Ford reads each of them many times.
            let padded = memory::collect((0..slots.len() * parts.count).map(|place| {
                let part = place % parts.count;
                let number = graph.number(slots[place / parts.count], part);
                if part > last {
                    number.zero()
                } else {
                    levels[part].apply(parts.kind(part), number)
                }
            }))?;
            let numbers = &|edge: usize, part: usize| padded[edge * parts.count + part];
            let own = ExactGraph { shape: component.shape(), parts, numbers };
            let first_padded = worst.as_ref().map_or(last, |worst| worst.0);
            match Slacks::new(own, first_padded, progress) {
                Err(Error::NegativeCycle { cycle, .. }) => {
                    // Once a part needs padding, a cycle that is exactly zero in that part is treated like
                    // one that is nearly zero, and so may raise that part's level too.
                    let edges = own.slots_around(&cycle)?;
                    let can_rise = |&edge: &usize| own.number(edge, first_padded).to_f64() != 0.0;
                    let needs_padding =
                        levels[first_padded].keeps_whole_numbers() && edges.iter().any(can_rise);
                    let part = if needs_padding { first_padded } else { last };
                    check_cycle(
                        component,
                        graph,
                        &cycle,
                        part,
                        GIVEN_ROUNDING + real(component.nodes.len()),
                    )?;
                    levels[part] = levels[part].next();
                    worst = if first_padded == last { Some((last, cycle)) } else { worst };
                }
                Ok(_) if last + 1 < parts.count => last += 1,
                outcome => {
                    let (slacks, Some((part, worst_cycle))) = (outcome?, worst) else {
                        return Ok(None);
                    };
                    let gain = |(edge, &slot)| {
                        own.number(edge, part).to_f64() - graph.number(slot, part).to_f64()
                    };
                    let gains = memory::collect(slots.iter().enumerate().map(gain))?;
                    return Ok(Some(Self {
                        component,
                        graph,
                        levels,
                        part,
                        worst_cycle,
                        slacks,
                        gains,
                    }));
                }
            }
        }
    }

    /// A bound on how far the slack of an edge on a negative cycle can exceed that edge's gain.
    ///
    /// A cycle that is negative without padding has less total slack than total gain. So one edge's slack can
    /// exceed its gain only by as much as the other edges' slacks fall short of theirs. The cycle leaves each
    /// node once, so it is enough to add up one gain for each node.
    fn slack_bound(&self) -> f64 {
        let lack = |edge: usize| if self.is_within(edge, 0.0) { self.gains[edge] } else { 0.0 };
        let lacks = BySlot { shape: self.component.shape(), value: lack };
        let most = |from: usize| lacks.fold(from, 0.0, |most: f64, _, lack| most.max(lack));
        // With room for the rounding of these floats.
        2.0 * (0..self.component.nodes.len()).map(most).sum::<f64>()
    }

    fn is_within(&self, edge: usize, bound: f64) -> bool {
        self.slacks.by_slot[edge] <= self.gains[edge] + bound
    }

    /// Fails if the worst cycle is more negative than rounding can explain.
    ///
    /// One of its edges may be minus a distance that was added up along a long route of the component.
    /// Each step of that route adds an error of ε times the sum so far, which is at most the range of the
    /// potentials.
    fn check_rounding(&self) -> Result<(), Error> {
        let Self { component, graph, part, ref worst_cycle, .. } = *self;
        let Kind::Float { digits } = graph.parts.kind(part) else { return Ok(()) };
        // For pair weights, an edge may be minus the distance along any of several routes that are equal up
        // to rounding. So the later parts are checked only if the component is a single cycle.
        let is_alone = component.slots().len() == worst_cycle.len();
        let last = if is_alone { graph.parts.count - 1 } else { part };
        if check_cycle(component, graph, worst_cycle, last, GIVEN_ROUNDING).is_ok() {
            return Ok(());
        }
        let number = |edge: usize| graph.number(component.slots()[edge], part);
        let edges = component.view(graph, |own| own.slots_around(worst_cycle))?;
        // Both are times ε, so that they cannot overflow.
        let range = epsilon_of(digits) * self.slacks.range;
        let size: f64 =
            edges.iter().map(|&edge| epsilon_of(digits) * number(edge).to_f64().abs()).sum();

        // Count only the nodes of cycles that are about as near to zero as this one. The route lies among
        // those, and they may be fewer than the whole component.
        let near = component.split(|edge| {
            self.is_within(edge, 4.0 * self.levels[part].epsilons() * (range + size))
        })?;
        let around = near.iter().find(|near| near.slots().contains(&component.slots()[edges[0]]));
        let steps = around.map_or(0, |around| around.nodes.len()).max(worst_cycle.len());

        // No sum rounded if all were below 2/ε times the weights' last place, as the mantissa holds every
        // multiple of that place up to there.
        let places =
            (0..self.gains.len()).map(|edge| Places::of(graph.parts.kind(part), number(edge)));
        let sums_are_exact = range < 2.0 * places.fold(Places::EMPTY, Places::union).last_place();
        let added = if sums_are_exact { 0.0 } else { real(steps) * (range / size).min(1.0) };
        check_cycle(component, graph, worst_cycle, last, GIVEN_ROUNDING + added)
    }
}
