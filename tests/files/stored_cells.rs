//! A stored cell of any type loads back equal, or saving fails.

use std::collections::BTreeMap;
use std::fmt::Debug;

use gridpaths::{Floating, Grid, SparseGraph};
use ordered_float::OrderedFloat;
use proptest::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const INF: f64 = f64::INFINITY;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Km(f64);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Span(f32, f64);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Marker;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Toll {
    name: String,
    cost: f64,
}

fn toll(cost: f64) -> Toll {
    Toll { name: "inf".to_owned(), cost }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Terrain {
    Open,
    Road(Option<Km>),
    Slope(f32, f64),
    Gate { tolls: Vec<Toll> },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", content = "value")]
enum Adjacent {
    Cost(f64),
    Gate { cost: f64 },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Internal {
    Gate { costs: Vec<f64> },
    Toll(Toll),
    Table(BTreeMap<String, f64>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Cost(f64),
    Label(String),
    Numbers(Vec<f64>),
    Words(Vec<String>),
    Empty,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Flattened {
    #[serde(flatten)]
    toll: Toll,
}

fn row<T: Clone>(cells: &[T]) -> Grid<T> {
    Grid::from_vec(1, cells.len(), cells.to_vec()).unwrap()
}

fn json_of_row(len: usize, cells: &str) -> String {
    format!(r#"{{"version":1,"rows":1,"cols":{len},"cells":[{cells}]}}"#)
}

fn load<T: DeserializeOwned>(cell: &str) -> Result<Grid<T>, String> {
    serde_json::from_str(&json_of_row(1, cell)).map_err(|error| error.to_string())
}

/// Compares debug output, in which NaN equals itself and the two zeros differ.
#[track_caller]
fn assert_cells<T: Debug>(loaded: &Grid<T>, cells: &[T]) {
    assert_eq!(format!("{:?}", loaded.as_slice()), format!("{cells:?}"));
}

#[track_caller]
fn round_trip<T: Clone + Debug + Serialize + DeserializeOwned>(cells: &[T]) -> String {
    let json = serde_json::to_string(&row(cells)).unwrap();
    assert_cells(&serde_json::from_str(&json).unwrap(), cells);
    let tree = serde_json::to_value(row(cells)).unwrap();
    assert_cells(&serde_json::from_value(tree).unwrap(), cells);
    json
}

#[track_caller]
fn assert_stored_as<T: Clone + Debug + Serialize + DeserializeOwned>(cells: &[T], json: &str) {
    assert_eq!(round_trip(cells), json_of_row(cells.len(), json));
}

#[track_caller]
fn assert_refused<T: Clone + Serialize>(good: T, bad: T, cause: &str) {
    let mut cells = vec![good; 6];
    cells[5] = bad;
    let error = serde_json::to_string(&Grid::from_vec(2, 3, cells).unwrap()).unwrap_err();
    let message = error.to_string();
    assert!(message.contains("cell (1, 2)") && message.contains(cause), "{message}");
}

#[test]
fn a_float_that_is_not_finite_is_a_word_at_any_depth() {
    assert_stored_as(&[INF, -INF, f64::NAN, -0.0], r#""inf","-inf","NaN",-0.0"#);
    assert_stored_as(&[f32::INFINITY], r#""inf""#);
    assert_stored_as(&[Floating(INF), Floating(0.5)], r#""$float:inf",0.5"#);
    assert_stored_as(&[Floating(OrderedFloat(-INF))], r#""$float:-inf""#);
    assert_stored_as(&[(INF, 3_u32)], r#"["$float:inf",3]"#);
    assert_stored_as(&[Some(Some(Km(INF))), None], r#""$float:inf",null"#);
    assert_stored_as(&[Box::new(f32::NAN)], r#""$float:NaN""#);
    assert_stored_as(&[toll(INF)], r#"{"name":"inf","cost":"$float:inf"}"#);
    round_trip(&[Span(f32::NEG_INFINITY, INF)]);
    round_trip(&[by_float()]);
    round_trip(&terrains());
    round_trip(&[Adjacent::Cost(INF), Adjacent::Gate { cost: -INF }]);
    round_trip(&[row(&[Some(INF), None])]);
}

fn by_float() -> BTreeMap<OrderedFloat<f32>, f64> {
    BTreeMap::from([(OrderedFloat(0.1), INF), (f32::INFINITY.into(), 0.2)])
}

#[test]
fn words_without_a_mark_load_as_they_always_have() {
    fn check<T: Debug + DeserializeOwned>(cell: &str, expected: T) {
        assert_cells(&load(cell).unwrap(), &[expected]);
    }
    check(r#"["inf",3]"#, (INF, 3_u32));
    check(r#""NaN""#, Some(Km(f64::NAN)));
    check(r#"["-inf","inf"]"#, Span(f32::NEG_INFINITY, INF));
    check(r#"{"name":"inf","cost":"inf"}"#, toll(INF));
    check(r#"{"0.1":"inf","inf":0.2}"#, by_float());
    check(r#""inf""#, Untagged::Label("inf".to_owned()));
    check(r#"["inf"]"#, Untagged::Words(vec!["inf".to_owned()]));
    check(r#""$float:inf""#, "$float:inf".to_owned());
}

#[test]
fn text_that_looks_like_a_word_stays_text() {
    for text in ["inf", "$float:inf", "$$float:NaN", "$$$float:-inf", "$float:", "$", "float:inf"] {
        let text = || text.to_owned();
        round_trip(&[text()]);
        round_trip(&[Untagged::Label(text()), Untagged::Words(vec![text()])]);
        round_trip(&[Internal::Table(BTreeMap::from([(text(), INF)]))]);
        round_trip(&[row(&[Untagged::Label(text()), Untagged::Cost(INF)])]);
        round_trip(&[serde_json::json!({ text(): [text()] })]);
    }
}

#[test]
fn labels_are_stored_as_cells_are() {
    let graph =
        SparseGraph::from_named_edges([(OrderedFloat(INF), OrderedFloat(-INF), 1)]).unwrap();
    assert_eq!(graph, serde_json::from_str(&serde_json::to_string(&graph).unwrap()).unwrap());
    let hidden = SparseGraph::from_named_edges([(Some(Some(1)), Some(None), 1)]).unwrap();
    assert!(serde_json::to_string(&hidden).unwrap_err().to_string().contains("label of node 1"));
}

fn terrains() -> [Option<Terrain>; 6] {
    [
        None,
        Some(Terrain::Open),
        Some(Terrain::Road(None)),
        Some(Terrain::Road(Some(Km(INF)))),
        Some(Terrain::Slope(f32::NAN, -INF)),
        Some(Terrain::Gate { tolls: vec![toll(INF), toll(0.1)] }),
    ]
}

#[test]
fn other_values_are_stored_as_they_are() {
    assert_stored_as(&["inf".to_owned(), "1.5".to_owned()], r#""inf","1.5""#);
    assert_stored_as(&[Untagged::Label("inf".to_owned()), Untagged::Empty], r#""inf",null"#);
    assert_stored_as(&[Some((None::<u8>, (), Marker))], "[null,null,null]");
    assert_stored_as(&[(true, 'x', -1_i8)], r#"[true,"x",-1]"#);
    round_trip(&[serde_json::json!({"cost": [0.5, "inf", null]})]);
    let json = json_of_row(1, r#""NaN""#);
    assert_cells(&serde_json::from_str::<Grid<&str>>(&json).unwrap(), &["NaN"]);
}

#[test]
fn a_some_that_would_load_as_none_is_refused() {
    #[derive(Clone, Serialize)]
    struct Maybe(Option<u8>);

    let cause = "would load as `None`";
    assert_refused(Some(Some(1)), Some(None), cause);
    assert_refused(None, Some(()), cause);
    assert_refused(None, Some(Marker), cause);
    assert_refused(Some(Maybe(Some(1))), Some(Maybe(None)), cause);
    assert_refused(vec![None], vec![Some(Untagged::Empty)], cause);
}

#[test]
fn a_word_loads_as_a_float_where_serde_does_not_ask_for_one() {
    round_trip(&[Untagged::Numbers(vec![INF, -INF]), Untagged::Cost(f64::NAN)]);
    round_trip(&[(1, Some(Box::new(Untagged::Cost(INF))))]);
    round_trip(&[Internal::Gate { costs: vec![INF] }, Internal::Toll(toll(f64::NAN))]);
    round_trip(&[Flattened { toll: toll(INF) }]);
    let content_first = load::<Adjacent>(r#"{"value":"$float:inf","kind":"Cost"}"#);
    assert_cells(&content_first.unwrap(), &[Adjacent::Cost(INF)]);
}

#[test]
fn floats_load_from_any_number_in_range_and_nothing_else() {
    assert_cells(&load::<(f64, f32)>("[3,-2]").unwrap(), &[(3.0, -2.0)]);
    assert_cells(&load::<f64>("100000000000000000000").unwrap(), &[1e20]);
    round_trip(&[Some(7.038_531e-26_f32), Some(f32::MAX), Some(f32::from_bits(1))]);
    assert!(load::<Option<f32>>("1e39").unwrap_err().contains("expected an f32"));
    assert!(load::<Km>("1e999").unwrap_err().contains("out of range"));
    for damaged in ["null", "true", "[]", "{}", r#"{"a":"1"}"#, r#""wall""#, r#""1e999""#] {
        assert!(load::<Km>(damaged).unwrap_err().contains("expected a number"), "{damaged}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn floats_come_back_bit_for_bit(bits in prop::collection::vec(any::<(u64, u32)>(), 20)) {
        let float = |(double, single)| (f64::from_bits(double), f32::from_bits(single));
        round_trip(&bits.into_iter().map(float).collect::<Vec<_>>());
    }
}

#[test]
fn a_binary_format_holds_the_cells_unchanged() {
    fn check<T: Clone + Debug + Serialize + DeserializeOwned>(cells: &[T]) {
        let bytes = postcard::to_allocvec(&row(cells)).unwrap();
        assert_eq!(bytes, postcard::to_allocvec(&(1_u32, 1_usize, cells.len(), cells)).unwrap());
        assert_cells(&postcard::from_bytes(&bytes).unwrap(), cells);
    }
    check(&[INF, 0.5]);
    check(&[Some(None), Some(Some(f32::INFINITY))]);
    check(&terrains());

    let damaged_length = postcard::to_allocvec(&(1_u32, 1_usize, 1_usize, usize::MAX)).unwrap();
    assert!(postcard::from_bytes::<Grid<f64>>(&damaged_length).is_err());
}

#[test]
#[cfg(target_os = "linux")]
fn loading_more_than_fits_in_memory_is_an_error() {
    const NAME: &str = "stored_cells::loading_more_than_fits_in_memory_is_an_error";
    const IS_CAPPED: &str = "GRIDPATHS_TEST_IS_CAPPED";

    if std::env::var_os(IS_CAPPED).is_some() {
        // A gigabyte, at 8 KiB a cell.
        let json = json_of_row(1 << 17, &vec!["null"; 1 << 17].join(","));
        let error = serde_json::from_str::<Grid<Option<[[u64; 32]; 32]>>>(&json).err().unwrap();
        assert!(error.to_string().contains("too large"), "{error}");
        return;
    }
    let child = std::process::Command::new("sh")
        .args(["-c", r#"ulimit -v 300000 && exec "$0" --exact "$1""#])
        .arg(std::env::current_exe().unwrap())
        .arg(NAME)
        .env(IS_CAPPED, "1")
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&child.stdout).contains("1 passed"), "{child:?}");
}

#[test]
fn an_untagged_single_is_not_rounded_twice() {
    #[derive(Clone, Debug, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Single {
        Cost(f32),
    }
    // With `arbitrary_precision`, serde loads no untagged float, also outside a grid.
    if serde_json::from_str::<Single>("7.038531e-26").is_ok() {
        round_trip(&[Single::Cost(7.038_531e-26), Single::Cost(-7.038_531e-26)]);
    }
}
