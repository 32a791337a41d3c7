//! The released shape of each type that has since changed, or that holds or takes one which has.

pub mod diagnostic;
pub mod inputs;
pub mod map;
pub mod network;
pub mod scatter;
pub mod terrain;
pub mod tools;
pub mod view;

/// Declares a struct with public fields that today's struct of the same name also has, and perhaps more.
///
/// It converts both ways, field by field. Newer fields take their defaults, which do what the release did.
macro_rules! released_struct {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident from $current:path { $($(#[$doc:meta])* pub $field:ident: $type:ty,)* }
    ) => {
        $(#[$attribute])*
        pub struct $name { $($(#[$doc])* pub $field: $type,)* }

        impl Default for $name {
            fn default() -> Self {
                <$current>::default().convert()
            }
        }

        impl Convert<$name> for $current {
            fn convert(self) -> $name {
                $name { $($field: self.$field.convert(),)* }
            }
        }

        impl Convert<$current> for $name {
            fn convert(self) -> $current {
                let mut current = <$current>::default();
                $(current.$field = self.$field.convert();)*
                current
            }
        }
    };
}
use released_struct;

/// Like `Into`, but private, so that today's types stay out of the released interface.
pub trait Convert<To> {
    fn convert(self) -> To;
}

impl<T> Convert<T> for T {
    fn convert(self) -> T {
        self
    }
}

/// Converts lists of a released struct both ways.
macro_rules! convert_lists {
    ($released:ty, $current:ty) => {
        impl Convert<Vec<$current>> for Vec<$released> {
            fn convert(self) -> Vec<$current> {
                self.into_iter().map(Convert::convert).collect()
            }
        }

        impl Convert<Vec<$released>> for Vec<$current> {
            fn convert(self) -> Vec<$released> {
                self.into_iter().map(Convert::convert).collect()
            }
        }
    };
}
use convert_lists;
