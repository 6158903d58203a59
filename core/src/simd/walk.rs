//! Ways through a slice, for passes that may see an element twice or in any order.

use super::element::Element;
use super::lanes::{Lanes, unroll};
use super::vector::Vector;
use crate::invariant::Assured;

/// How many elements one word of [`marks`] covers.
pub const SPAN: usize = 64;

/// Shows `visit` every element, some of them twice, unless all fit in [`Vector::load_last`]. Four
/// vectors at a time leave no remainder to loop over.
#[inline(always)]
pub fn for_each_quad<V: Vector>(elements: &[V::Element], mut visit: impl FnMut([V; 4])) {
    let (len, quad) = (elements.len(), 4 * V::LANES);
    if len <= V::LANES {
        return;
    }
    visit(load_quad(elements, 0));
    if len > quad {
        // Stepping back to a vector's boundary keeps each load within one cache line.
        let misalignment = elements.as_ptr().addr() % size_of::<V>() / size_of::<V::Element>();
        let start = quad - if len > 8 * quad { misalignment } else { 0 };
        let middle = V::body(elements.get(start..).assured()).as_chunks().0;
        for [a, b, c, d] in middle {
            visit([V::load(a), V::load(b), V::load(c), V::load(d)]);
        }
        visit(load_quad(elements, len - quad));
    }
}

/// Four vectors from `start` on. Any that would pass the end steps back.
#[inline(always)]
fn load_quad<V: Vector>(elements: &[V::Element], start: usize) -> [V; 4] {
    let mut quad = [V::splat(Element::LOWEST); 4];
    if let Some(last) = elements.len().checked_sub(V::LANES) {
        unroll::<4>(
            #[inline(always)]
            |index| {
                let start = last.min(start + index * V::LANES);
                // SAFETY: a vector fits from `start` on, and an array is aligned as its elements are.
                quad[index] = V::load(unsafe { &*elements.as_ptr().add(start).cast() });
            },
        );
    }
    quad
}

/// A bit for each element that passes `test`.
#[inline(always)]
pub fn marks<V: Vector>(span: &[V::Element; SPAN], test: impl Fn(V) -> V::Mask) -> u64 {
    let mut marks = 0;
    for (index, lanes) in V::Array::split(span).iter().enumerate() {
        marks |= V::bits(test(V::load(lanes))) << (index * V::LANES);
    }
    marks
}

/// [`marks`] of the last [`SPAN`] elements, or of all if there are fewer, and where those start.
#[inline(always)]
pub fn last_marks<V: Vector>(elements: &[V::Element], test: impl Fn(V) -> V::Mask) -> (usize, u64) {
    let len = elements.len();
    if let Some(span) = elements.last_chunk() {
        return (len - SPAN, marks(span, test));
    }
    let last = V::bits(test(V::load_last(elements, Element::LOWEST)));
    let mut marks = last << len.saturating_sub(V::LANES) & !(u64::MAX << len);
    for (index, lanes) in V::body(elements).iter().enumerate() {
        marks |= V::bits(test(V::load(lanes))) << (index * V::LANES);
    }
    (0, marks)
}
