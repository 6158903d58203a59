//! What the AVX2 and AVX-512 back ends share.

/// Calls intrinsics that touch no memory.
macro_rules! instructions {
    ($call:expr) => {
        // SAFETY: a back end's vector types are private to its file, and reach other code only
        // through its `run`, whose caller has checked that the CPU has these instructions.
        unsafe { $call }
    };
}

/// The part of `Vector` that only moves bits about.
macro_rules! storage {
    ($element:ty, $lanes:literal, $register:ty) => {
        type Element = $element;
        type Array = [$element; $lanes];

        #[inline(always)]
        fn load(lanes: &Self::Array) -> Self {
            // SAFETY: the two types are of one size, and any bits are valid in both.
            Self(unsafe { core::mem::transmute::<Self::Array, $register>(*lanes) })
        }
        #[inline(always)]
        fn to_array(self) -> Self::Array {
            // SAFETY: as in `load`.
            unsafe { core::mem::transmute::<$register, Self::Array>(self.0) }
        }
    };
}

/// Methods of two vectors that are one instruction each.
macro_rules! binary {
    ($($method:ident: $intrinsic:ident),*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            Self(instructions!($intrinsic(self.0, other.0)))
        }
    )*};
}

macro_rules! arithmetic {
    ($vector:ty, $add:ident, $sub:ident, $mul:ident, $div:ident) => {
        arithmetic!($vector: Add add $add, Sub sub $sub, Mul mul $mul, Div div $div);
    };
    ($vector:ty: $($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl core::ops::$operator for $vector {
            type Output = Self;
            binary!($method: $intrinsic);
        }
    )*};
}

/// The folds of `Vector`. For integers the compiler finds the shuffles itself.
macro_rules! spreads {
    (integers) => {
        #[inline(always)]
        fn spread_max(self) -> Self {
            Self::splat(
                self.to_array()
                    .iter()
                    .fold(Self::Element::MIN, |a, &b| a.max(b)),
            )
        }
        #[inline(always)]
        fn spread_min(self) -> Self {
            Self::splat(
                self.to_array()
                    .iter()
                    .fold(Self::Element::MAX, |a, &b| a.min(b)),
            )
        }
    };
    (floats) => {
        #[inline(always)]
        fn spread_max(self) -> Self {
            super::fold::fold(self, Self::fast_max)
        }
        #[inline(always)]
        fn spread_min(self) -> Self {
            super::fold::fold(self, Self::fast_min)
        }
    };
}

pub(super) use {arithmetic, binary, instructions, spreads, storage};
