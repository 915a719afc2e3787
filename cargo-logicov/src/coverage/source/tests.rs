use super::*;

const FILE: &str = "\u{feff}fn größe(a: u8) -> bool {\r\n    'ß' == 'é' || a > 1\r\n}\r\nconst X: u8 = 1;\r\n";

fn place(start: (usize, usize), end: (usize, usize)) -> Place {
    Place { start, end }
}

#[test]
fn columns_count_characters() {
    let source = Source::cut(FILE, place((1, 0), (3, 1))).unwrap();
    assert_eq!(&source.text[source.find(place((2, 18), (2, 23)), "a > 1").unwrap()], "a > 1");
}

#[test]
fn odd_places_are_left_out() {
    for extent in [place((0, 0), (0, 0)), place((3, 0), (1, 1)), place((1, 0), (9, 1)), place((4, 0), (4, 16))] {
        assert!(Source::cut(FILE, extent).is_none(), "{extent:?}");
    }
    let source = Source::cut(FILE, place((1, 0), (3, 1))).unwrap();
    for odd in [place((2, 18), (2, 99)), place((2, 23), (2, 18)), place((4, 0), (4, 5)), place((1, 0), (1, 2))] {
        assert_eq!(source.find(odd, "a > 1"), None, "{odd:?}");
    }
}
