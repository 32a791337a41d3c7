//! The description of a number that people set. It is the only place where that number's default and range are written.
//!
//! The model's defaults, the check of its inputs and the inspector's sliders are all made from it.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting {
    /// What messages call it, which is the name of its property.
    pub name: &'static str,
    pub default: f64,
    /// The least and the greatest value that can be used.
    pub allowed: [f32; 2],
    /// What replaces a value that is too low, or is not a number.
    pub fallback: f32,
    pub slider: Slider,
}

/// How an editor offers a setting. Its ends may lie well within what is allowed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slider {
    pub low: f64,
    pub high: f64,
    pub step: f64,
    pub unit: &'static str,
    pub is_exponential: bool,
}

impl Setting {
    pub const fn new(name: &'static str, default: f64, allowed: [f32; 2]) -> Self {
        let slider =
            Slider { low: allowed[0] as f64, high: allowed[1] as f64, step: 0.01, unit: "", is_exponential: false };
        Self { name, default, allowed, fallback: default as f32, slider }
    }

    pub const fn slider(self, low: f64, high: f64, step: f64) -> Self {
        Self { slider: Slider { low, high, step, ..self.slider }, ..self }
    }

    pub const fn unit(self, unit: &'static str) -> Self {
        Self { slider: Slider { unit, ..self.slider }, ..self }
    }

    pub const fn exponential(self) -> Self {
        Self { slider: Slider { is_exponential: true, ..self.slider }, ..self }
    }

    pub const fn falling_back_to(self, fallback: f32) -> Self {
        Self { fallback, ..self }
    }

    /// Returns the setting with a least value that depends on another setting.
    pub fn at_least(self, least: f32) -> Self {
        Self { allowed: [least, self.allowed[1]], fallback: self.fallback.max(least), ..self }
    }

    /// Returns the default as the model holds it.
    pub const fn initial(&self) -> f32 {
        self.default as f32
    }

    /// Returns the value if it is allowed, and otherwise a message that says how to mend it.
    pub fn accept(&self, value: f64) -> Result<f32, String> {
        let [low, high] = self.allowed;
        match (low..=high).contains(&(value as f32)) {
            true => Ok(value as f32),
            false => Err(format!("{} is {value}. Set it between {low} and {high}.", self.name)),
        }
    }
}
