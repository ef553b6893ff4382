//! Cycles of floats that are negative by rounding alone, such as `0.3, -0.1, -0.2`.
//!
//! No distance is defined around a negative cycle, however slight. So the edges of such a cycle are
//! *padded*: raised by a few units in their last place. To leave all other edges as they are, the graph
//! is narrowed down to the [`Component`]s that cycles near zero make, and each of those gets the least
//! padding that it needs.
//!
//! A padded graph is solved exactly. A distance is then within half a unit of the padded sum, so making
//! an edge of it never calls for more padding, however often a user does so.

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

/// The rounding that the weights of a cycle may have come with, in ε times their sizes.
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
    /// The padding after which the graph has no negative cycle, or a cycle that rounding cannot explain.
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

/// A quick test, which spares most negative cycles the search for a padding.
pub(in crate::encode) fn may_be_rounding(
    graph: ExactGraph<'_>,
    cycle: &[usize],
) -> Result<bool, Error> {
    let Some(part) = graph.parts.float_part() else { return Ok(false) };
    // No component gets more, although a level doubles the one before it.
    let epsilons = 4.0 * (GIVEN_ROUNDING + real(graph.shape.node_count()));
    Ok(!is_negative_beyond(graph, cycle, part, epsilons)?)
}

/// Whether a cycle adds up to less than zero, going by the parts up to `last`. A float part counts as
/// zero if raising its terms by so many ε makes up for what it lacks.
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
    /// The first part that is padded. The other fields are about that.
    part: usize,
    /// A cycle that needs all of the padding.
    worst_cycle: Vec<usize>,
    /// Those of the padded component.
    slacks: Slacks,
    /// What each edge gains.
    gains: Vec<f64>,
}

impl<'a> Remedy<'a> {
    /// Takes in one part after another, and raises a level for each negative cycle until there is none.
    /// It gives `None` if the component needs no padding.
    fn find(
        component: &'a Component,
        graph: ExactGraph<'a>,
        progress: &Progress<'_>,
    ) -> Result<Option<Self>, Error> {
        let (parts, slots) = (graph.parts, component.slots());
        let (mut levels, mut worst, mut last) =
            (vec![PaddingLevel::NONE; parts.count], None::<(usize, Vec<usize>)>, 0);
        loop {
            // Bellman–Ford reads each of them many times.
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
                    // Where a part needs padding, an exact zero in it means no more than a near one.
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

    /// No edge of a negative cycle has more slack than this, beyond its own gain.
    ///
    /// The slacks of such a cycle add up to less than its gains. So one edge can have only as much to
    /// spare as the others lack, and the cycle leaves each node once.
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

    /// Fails if the worst cycle lacks more than rounding explains.
    ///
    /// One of its edges may be minus a distance that was added up along a long route of the component.
    /// Each step of that route adds an error of ε times the sum so far, which is at most the range of the
    /// potentials.
    fn check_rounding(&self) -> Result<(), Error> {
        let Self { component, graph, part, ref worst_cycle, .. } = *self;
        let Kind::Float { digits } = graph.parts.kind(part) else { return Ok(()) };
        // Among several routes of a pair that are equal up to rounding, any may have given the distance.
        // So only a cycle that is alone has to answer for its later parts.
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

        // The route is about as near to zero as the cycle is, which not all of the component need be.
        let near = component.split(|edge| {
            self.is_within(edge, 4.0 * self.levels[part].epsilons() * (range + size))
        })?;
        let around = near.iter().find(|near| near.slots().contains(&component.slots()[edges[0]]));
        let steps = around.map_or(0, |around| around.nodes.len()).max(worst_cycle.len());

        // The mantissa holds every multiple of the weights' last place up to 2/ε of those.
        let places =
            (0..self.gains.len()).map(|edge| Places::of(graph.parts.kind(part), number(edge)));
        let sums_are_exact = range < 2.0 * places.fold(Places::EMPTY, Places::union).last_place();
        let added = if sums_are_exact { 0.0 } else { real(steps) * (range / size).min(1.0) };
        check_cycle(component, graph, worst_cycle, last, GIVEN_ROUNDING + added)
    }
}
