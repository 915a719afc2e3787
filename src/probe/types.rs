//! What the compiler's name for a type says about the code that runs when a value of it is used.
//!
//! A name takes no bound to get, so asking for it changes no inference, and it is the real type's in a generic function.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::Deref;

use logicov_core::standard::{Contents, POINTERS, Receivers};

/// The type of a place.
pub struct Of<T: ?Sized>(PhantomData<fn(&T)>);

/// The type of a place, which need not be aligned.
pub fn type_at<T: ?Sized>(_place: *const T) -> Of<T> {
    Of(PhantomData)
}

/// The type of a place that is named only in code that never runs, and so is not borrowed.
pub fn type_named<T: ?Sized>(_place: Option<*const T>) -> Of<T> {
    Of(PhantomData)
}

/// A value of any type, for code that never runs.
pub fn conjure<T>() -> T {
    super::never()
}

/// What is known of a type.
#[derive(Clone, Copy, Debug)]
pub(super) struct Traits {
    /// The references and standard pointers that it starts with.
    pub pointers: usize,
    /// What those lead to, if that is a standard type with cheap methods.
    pub receivers: Receivers,
    /// Whether it is made of standard types alone, so that nothing of the user's runs when it is compared or dropped.
    pub is_standard: bool,
    /// The name of what the pointers lead to.
    pub target: &'static str,
}

fn is_in_std(path: &str) -> bool {
    !path.contains("::") || ["core::", "alloc::", "std::", "::"].iter().any(|root| path.starts_with(root))
}

fn is_in_path(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | ':')
}

/// The last segment of the path that `name` starts with, if that is a standard one; or `[`.
fn head(name: &str) -> Option<&str> {
    let path = name.split(|character| !is_in_path(character)).next().filter(|path| is_in_std(path))?;
    if name.starts_with('[') { Some("[") } else { path.rsplit("::").next() }
}

/// The name of what the standard pointer with this `name` points to, with whatever follows that.
fn pointee(name: &str) -> Option<&str> {
    if let Some(rest) = name.strip_prefix('&') {
        return Some(rest.trim_start_matches("mut "));
    }
    let (_, rest) = name.split_once('<').filter(|_| head(name).is_some_and(|head| POINTERS.contains(&head)))?;
    Some(rest.trim_start_matches("'_, "))
}

impl Traits {
    fn named(name: &'static str, needs_drop: bool) -> Self {
        // Comparing a `RefCell` borrows it, which may panic.
        let is_harmless = |path: &str| is_in_std(path) && !["dyn", "fn", "core::cell::RefCell"].contains(&path);
        let is_standard = name.split(|character| !is_in_path(character)).all(is_harmless);
        let (pointers, target) =
            std::iter::successors(Some(name), |name| pointee(name)).enumerate().last().unwrap_or((0, name));
        let contents = match (is_standard, needs_drop) {
            (true, _) => Contents::Standard,
            (false, false) => Contents::Inert,
            (false, true) => Contents::Any,
        };
        let receivers = head(target).map(|head| Receivers::of_type(head, contents)).unwrap_or_default();
        Self { pointers, receivers, is_standard, target }
    }

    pub fn of<T: ?Sized>() -> Self {
        thread_local!(static KNOWN: RefCell<BTreeMap<(usize, usize), Traits>> = const { RefCell::new(BTreeMap::new()) });
        let name = std::any::type_name::<T>();
        let read = || Self::named(name, std::mem::needs_drop::<T>());
        let look_up = |known: &RefCell<BTreeMap<_, _>>| {
            *known.borrow_mut().entry((name.as_ptr().addr(), name.len())).or_insert_with(read)
        };
        KNOWN.try_with(look_up).unwrap_or_else(|_| read())
    }

    /// Whether iterating over it runs only standard code. An adapter runs the iterators and the closures within it, while
    /// any other standard type only hands out its elements, unless those are cloned or flattened.
    pub fn has_standard_steps(self) -> bool {
        // Per open bracket, whether it holds what is run.
        let mut open = Vec::new();
        let runs_elements = self.target.contains("::Cloned<") || self.target.contains("::Flatten<");
        self.target.split_inclusive(|character| !is_in_path(character)).all(|part| {
            let path = part.trim_end_matches(|character| !is_in_path(character));
            let is_standard =
                open.contains(&false) && !runs_elements || is_in_std(path) && !["dyn", "fn"].contains(&path);
            match &part[path.len()..] {
                "<" | "[" | "(" => open.push(path.starts_with("core::iter::") || path.ends_with("::Box")),
                ">" | "]" | ")" => drop(open.pop()),
                _ => {}
            }
            is_standard
        })
    }

    /// Whether `*` on it is that of a reference, or of another standard type.
    pub fn has_standard_deref(self) -> bool {
        self.pointers > 0 || matches!(head(self.target), Some("Vec" | "String"))
    }
}

/// Method resolution on `&&&&Of` finds how many times in a row a type can be dereferenced.
pub trait Derefs {
    /// Whether a field is found without a `Deref` of the user's.
    fn __logicov_has_own_fields(self) -> bool;
}

macro_rules! derefs {
    ($($count:literal: $receiver:ty where $bound:path;)*) => {$(
        impl<T: $bound + ?Sized> Derefs for $receiver {
            fn __logicov_has_own_fields(self) -> bool {
                Traits::of::<T>().pointers >= $count
            }
        }
    )*};
}

derefs! {
    1: &Of<T> where Deref;
    2: &&Of<T> where Deref<Target: Deref>;
    3: &&&Of<T> where Deref<Target: Deref<Target: Deref>>;
}

/// Any further `Deref` would not be seen.
impl<T: Deref<Target: Deref<Target: Deref<Target: Deref>>> + ?Sized> Derefs for &&&&Of<T> {
    fn __logicov_has_own_fields(self) -> bool {
        false
    }
}

impl<T: ?Sized> Derefs for Of<T> {
    fn __logicov_has_own_fields(self) -> bool {
        true
    }
}

impl<T: ?Sized> Clone for Of<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Of<T> {}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;
    use std::rc::Rc;
    use std::sync::MutexGuard;

    use super::{Receivers, Traits};

    struct Vec;

    fn read<T: ?Sized>() -> (usize, bool, bool) {
        let Traits { pointers, receivers, is_standard, .. } = Traits::of::<T>();
        (pointers, receivers.meets(Receivers::with_method("len")), is_standard)
    }

    #[test]
    fn an_iterator_is_standard_whatever_it_hands_out() {
        use std::iter::{Enumerate, Zip};
        use std::slice::Iter;

        assert!(Traits::of::<&[Vec; 2]>().has_standard_steps());
        assert!(Traits::of::<Zip<Enumerate<Iter<Vec>>, std::ops::Range<u8>>>().has_standard_steps());
        assert!(!Traits::of::<Zip<Iter<(u8, u8)>, &mut Vec>>().has_standard_steps());
        assert!(!Traits::of::<std::iter::Cloned<Iter<Vec>>>().has_standard_steps());
        assert!(!Traits::of::<&mut Vec>().has_standard_steps());
        assert!(!Traits::of::<Box<dyn Iterator<Item = u8>>>().has_standard_steps());
    }

    #[test]
    fn the_compilers_names_tell_standard_types_from_the_users() {
        assert_eq!(read::<u8>(), (0, false, true));
        assert_eq!(read::<&mut Rc<str>>(), (2, true, true));
        assert_eq!(read::<MutexGuard<[u8; 3]>>(), (1, true, true));
        assert_eq!(read::<HashMap<String, (u8, Option<char>)>>(), (0, true, true));
        assert_eq!(read::<Box<[Vec]>>(), (1, true, false));
        assert_eq!(read::<&Vec>(), (1, false, false));
        assert_eq!(read::<fn(char) -> bool>(), (0, false, false));
        assert_eq!(read::<&dyn Fn(char) -> bool>(), (1, false, false));
    }
}
