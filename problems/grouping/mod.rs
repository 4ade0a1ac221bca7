//! Split people into groups, for the greatest sum of the scores of the pairs that share a group.
//!
//! A group's score depends on its members alone. Input: `N`, then a symmetric N x N matrix with a zero diagonal.

use statewalk::prelude::*;

/// The plugin, and its case: the score of each pair.
pub struct People(Grid<i64>);

impl PartitionDp for People {
    fn items(&self) -> usize {
        self.0.rows()
    }

    #[inline]
    fn gain(&self, group: Mask) -> Option<Gain> {
        let with_earlier = |one: usize| ones(group & low_bits(one)).map(|other| self.0.row(one)[other]).sum::<i64>();
        Some(ones(group).map(with_earlier).sum())
    }
}

fn draw(people: &People, groups: &[Mask]) -> Picture {
    let total: i64 = groups.iter().filter_map(|&group| people.gain(group)).sum();
    Picture::of(&people.0, |at, score| {
        match groups.iter().position(|group| group >> at.row & group >> at.col & 1 == 1) {
            Some(group) if at.row == at.col => Paint::nth(group).cell(char::from(b'A' + group as u8)),
            Some(group) => Paint::nth(group).cell(format_args!("*{score}")),
            None => Paint::Plain.cell(score),
        }
    })
    .caption(format_args!("groups: {}; score: {total}", groups.len()))
}

impl DpProblem for People {
    type Case = People;
    type Kind = Partitions;
    type Semiring = Max;

    fn about() -> About {
        About::new("grouping", "The best split of people into groups, by the scores of their pairs")
            .format(
                "`N`, then a symmetric N x N matrix with a zero diagonal",
                "the greatest sum over the groups' pairs",
            )
            .samples(samples!["past-32-bits", "two-groups"])
    }

    fn read(input: &mut impl Source) -> Result<People, InputError> {
        let count = input.len("N", limit(1..=22).capacity(1..=26))?;
        input.end_line()?;
        Ok(People(input.symmetric_matrix("score", count, -1_000_000_000..=1_000_000_000, 0)?))
    }

    fn semiring(_: &People) -> Max {
        MAX
    }

    fn plan(plan: DpPlan<Self>) -> DpPlan<Self> {
        plan.draw(draw)
    }
}
