//! Turns `Curve` resources into height profiles, sampling each again only when its points change.

use belvedere_internal::model::profile::Profile;
use godot::classes::Curve;
use godot::prelude::*;
use std::collections::HashMap;

/// A curve's points and domain.
type Shape = (Variant, f32, f32);

#[derive(Default)]
pub struct Profiles {
    known: HashMap<InstanceId, (Shape, Option<Profile>)>,
}

impl Profiles {
    /// `Ok(None)` for a missing or empty curve, which is the identity. An error when it is not finite.
    pub fn of(&mut self, curve: Option<&Gd<Curve>>) -> Result<Option<Profile>, ()> {
        let Some(curve) = curve.filter(|curve| curve.get_point_count() > 0) else { return Ok(None) };
        let id = curve.instance_id();
        let first = curve.get_min_domain();
        let last = curve.get_max_domain();
        let shape = (curve.get("_data"), first, last);
        if self.known.get(&id).is_none_or(|(known, _)| *known != shape) {
            self.known.retain(|id, _| id.lookup_validity());
            self.known.insert(id, (shape, Profile::from_fn(|base| curve.sample(first + (last - first) * base))));
        }
        self.known[&id].1.clone().map(Some).ok_or(())
    }
}
