//! The macro that ties a struct to the shapes of its fields.

/// Says what a struct is made of, with a shape for each of its fields. The fields of a tuple struct are `0`, `1` and so on.
///
/// | Form | It gives |
/// |---|---|
/// | `shape!(State, \|context\| { field: shape, .. });` | [`Shaped`](crate::shape::Shaped), for a search or a game |
/// | The same, with `, moves: Moves::Undoable` or `, symmetry: Symmetry::items(0..3)` or both after the braces | also its [`MOVES`](crate::shape::Shaped::MOVES) and its [symmetries](crate::shape::Symmetry) |
/// | `shape!(State for Model, \|model\| { field: shape, .. });` | [`ShapedDp`](crate::dp::ShapedDp), for a layered DP |
/// | `shape!(Piece { field: shape, .. })` | a shape, for a struct within a state |
///
/// ```
/// use statewalk::prelude::*;
///
/// /// Like robots in a corridor. Each must be switched on, and at its end.
/// #[derive(Clone, Debug, PartialEq, Eq, Hash)]
/// struct Corridor { robots: Vec<Robot> }
///
/// #[derive(Clone, Debug, PartialEq, Eq, Hash)]
/// struct Robot { place: u32, is_on: bool }
///
/// impl SearchState for Corridor {
///     type Context = usize; // the number of robots
///     type Move = usize;
///     type Cost = Unit;
///     fn successors(&self, &count: &usize, mut emit: impl FnMut(usize, Corridor, Unit)) {
///         for number in 0..count {
///             let mut next = self.clone();
///             let robot = &mut next.robots[number];
///             robot.place = (robot.place + u32::from(robot.is_on)).min(3);
///             robot.is_on = true;
///             emit(number, next, Unit);
///         }
///     }
///     fn is_goal(&self, _: &usize) -> bool { self.robots.iter().all(|robot| robot.place == 3) }
/// }
///
/// shape!(Corridor, |&count| { robots: Bag::of(count, shape!(Robot { place: 0..=3, is_on: Booleans })) });
///
/// let start = Corridor { robots: vec![Robot { place: 0, is_on: false }; 12] };
/// assert_eq!(search::packed_bfs([start], &12, &Budget::unlimited())?.cost(), Some(48));
/// # Ok::<(), Stop>(())
/// ```
#[macro_export]
macro_rules! shape {
    ($whole:ident { $($field:tt: $shape:expr),+ $(,)? }) => {
        $crate::shape!(@build $whole, $crate::shape::Record::<$whole>::without_fields()
            $(.with_field(
                $crate::shape::Access::new::<$whole>(stringify!($field), |whole| &whole.$field, |whole| &mut whole.$field),
                $shape
            ))+,
            (), {}, $($field)+)
    };
    ($state:ident, |$cx:pat_param| { $($field:tt: $shape:expr),+ $(,)? }
        $(, moves: $moves:expr)? $(, symmetry: $symmetry:expr)? $(,)?) => {
        const _: () = {
            $crate::shape!(@declare $state, <$state as $crate::SearchState>::Context, $cx, $($field: $shape),+);

            impl $crate::shape::Shaped for $state {
                type Shape = Boxed;
                $(const MOVES: $crate::shape::Moves = $moves;)?

                fn shape(cx: &Self::Context) -> Boxed { Boxed::of(declared_shape(cx)) }
                fn parts(&self) -> Self { self.clone() }
                fn from_parts(whole: Self) -> Self { whole }

                #[allow(unused_variables)]
                fn symmetry($cx: &Self::Context) -> $crate::shape::Symmetry<Self> {
                    None$(.or(Some($symmetry)))?.unwrap_or_else($crate::shape::Symmetry::none)
                }

                #[inline(always)]
                fn encode_by<W: $crate::shape::Words + ?Sized>(&self, shape: &Boxed, key: &mut W) -> Option<()> {
                    shape.encode(self, key, 0)
                }

                #[inline(always)]
                fn decode_by(mut self, shape: &Boxed, key: u64, old: u64) -> Self {
                    shape.decode_into(key, old, 0, &mut self);
                    self
                }
            }
        };
    };
    ($state:ident for $model:ty, |$cx:pat_param| { $($field:tt: $shape:expr),+ $(,)? } $(,)?) => {
        const _: () = {
            $crate::shape!(@declare $state, $model, $cx, $($field: $shape),+);

            impl $crate::dp::ShapedDp for $model {
                type Shape = Boxed;

                fn shape(&self) -> Boxed { Boxed::of(declared_shape(self)) }
                fn parts(state: &$state) -> $state { state.clone() }
                fn from_parts(state: $state) -> $state { state }

                #[inline(always)]
                fn rank_by(state: &$state, shape: &Boxed) -> Option<u64> { shape.rank(state) }
            }
        };
    };
    (@build $whole:ident, $record:expr, $values:tt, { $($done:tt)* }, $field:tt $($later:tt)*) => {
        $crate::shape!(@build $whole, $record, ($values, value), { $($done)* $field: value, }, $($later)*)
    };
    (@build $whole:ident, $record:expr, $values:tt, $fields:tt,) => {
        $record.built_by(|$values| $whole $fields)
    };
    (@declare $state:ident, $context:ty, $cx:pat_param, $($field:tt: $shape:expr),+) => {
        use $crate::shape::Shape as _;

        type Boxed = $crate::shape::Opaque<$state>;

        #[allow(unused_variables)]
        fn declared_shape($cx: &$context) -> impl $crate::shape::Shape<Parts = $state> {
            $crate::shape!($state { $($field: $shape),+ })
        }

        impl $crate::shape::Declared for $state {
            #[inline(always)]
            fn encode_as<W: $crate::shape::Words + ?Sized>(&self, shape: &Boxed, key: &mut W, at: u32) -> Option<()> {
                shape.made_by(declared_shape).encode(self, key, at)
            }

            #[inline(always)]
            fn decode_as<W: $crate::shape::Words + ?Sized>(shape: &Boxed, key: &W, at: u32) -> Self {
                shape.made_by(declared_shape).decode(key, at)
            }

            #[inline(always)]
            fn decode_into_as(&mut self, shape: &Boxed, key: u64, old: u64, at: u32) {
                shape.made_by(declared_shape).decode_into(key, old, at, self)
            }

            #[inline(always)]
            fn fits_as<W: $crate::shape::Words + ?Sized>(shape: &Boxed, key: &W, at: u32) -> bool {
                shape.made_by(declared_shape).fits(key, at)
            }

            #[inline(always)]
            fn rank_key_as<W: $crate::shape::Words + ?Sized>(shape: &Boxed, key: &W, at: u32) -> Option<u64> {
                shape.made_by(declared_shape).rank_key(key, at)
            }

            #[inline(always)]
            fn unrank_key_as<W: $crate::shape::Words + ?Sized>(shape: &Boxed, rank: u64, key: &mut W, at: u32) {
                shape.made_by(declared_shape).unrank_key(rank, key, at)
            }
        }
    };
    ($($other:tt)*) => {
        compile_error!("write `shape!(State, |context| { field: shape, .. });`, where `, moves: ..` and then `, symmetry: ..` may follow the braces")
    };
}
