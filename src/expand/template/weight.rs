//! The size of a value with all that it holds. A list shares its items, so one made of itself grows without costing anything.

use tera::Value;

use super::lexer::Token;

/// Printing or dropping a value that nests much deeper would use up the stack.
const MAX_DEPTH: usize = 100;

/// Whether an expression puts values into a new list or map. One that spreads another only adds to it, and need not be weighed again.
pub(crate) fn nests(expression: &[Token<'_>]) -> bool {
    expression.first().is_some_and(|first| first.nesting() > 0) && !expression.iter().any(|token| token.is("..."))
}

/// Its values, counted at every level; `None` if there are more than `most`, or they nest too deep.
pub(crate) fn weight(value: &Value, most: usize) -> Option<usize> {
    fn room_after(value: &Value, room: usize, depth: usize) -> Option<usize> {
        let inner = value.as_array().into_iter().flatten();
        let mut inner = inner.chain(value.as_map().into_iter().flat_map(|map| map.values()));
        inner.try_fold(room.checked_sub(1)?, |room, item| room_after(item, room, depth.checked_sub(1)?))
    }
    Some(most - room_after(value, most, MAX_DEPTH)?)
}
