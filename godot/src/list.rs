//! A typed array property that also accepts an untyped array, as the engine's own do.
//!
//! `terrain.rail_paths = [path]` passes an untyped array whenever the script does not know the terrain's type.

use godot::meta::Element;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::{Export, Var};
use std::ops::Deref;

pub struct List<T: Element>(pub Array<T>);

impl<T: Element> Default for List<T> {
    fn default() -> Self {
        Self(Array::new())
    }
}

impl<T: Element> std::fmt::Debug for List<T> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(out)
    }
}

impl<T: Element> Deref for List<T> {
    type Target = Array<T>;

    fn deref(&self) -> &Array<T> {
        &self.0
    }
}

impl<T: GodotClass> List<Option<Gd<T>>> {
    /// `None` for an empty entry, and for an index that is out of range, as a negative one is.
    pub fn entry(&self, index: impl TryInto<usize>) -> Option<Gd<T>> {
        self.0.get(index.try_into().ok().filter(|&index| index < self.0.len())?).flatten()
    }
}

impl<T: Element> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}

impl<T: Element> GodotConvert for List<T> {
    type Via = AnyArray;

    fn godot_shape() -> GodotShape {
        Array::<T>::godot_shape()
    }
}

impl<T: Element> ToGodot for List<T> {
    type Pass = ByValue;

    fn to_godot(&self) -> AnyArray {
        self.0.clone().upcast_any_array()
    }
}

impl<T: Element> FromGodot for List<T> {
    fn try_from_godot(array: AnyArray) -> Result<Self, ConvertError> {
        array
            .try_cast_array()
            .map(Self)
            .or_else(|array| array.iter_shared().map(|item| item.try_to_relaxed()).collect())
    }
}

impl<T: Element> Var for List<T> {
    type PubType = Self;

    fn var_get(field: &Self) -> AnyArray {
        field.to_godot()
    }

    fn var_set(field: &mut Self, array: AnyArray) {
        match Self::try_from_godot(array) {
            Ok(list) => *field = list,
            Err(error) => godot_error!("The array holds an item of the wrong type, so it was not assigned: {error}"),
        }
    }

    fn var_pub_get(field: &Self) -> Self {
        Self(field.0.clone())
    }

    fn var_pub_set(field: &mut Self, list: Self) {
        *field = list;
    }
}

impl<T: Element + Export> Export for List<T> {}
