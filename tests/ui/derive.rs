#[derive(logicov::Input)]
union Bits { whole: u32, float: f32 }

#[derive(logicov::Input)]
enum Kind { #[input(from = [Kind::One])] One }

#[derive(logicov::Input)]
struct Misspelt { #[input(form = 0..3)] level: u8 }

struct Token;

#[derive(logicov::Input)]
struct NoValues { token: Token }

#[derive(logicov::Input)]
struct WrongValues {
    #[input(from = ["one"])] listed: u8,
    #[input(from = |text: &str| text.parse::<u16>())] parsed: u8,
    #[input(from = String::new()..)] ranged: String,
}

#[derive(logicov::Input)]
enum Nothing { #[input(skip)] One }

fn main() {}
