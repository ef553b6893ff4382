//! What a file or the caller declares is obeyed, and what was chosen is reported.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use gridpaths::io::{Direction, Format, ReadOptions};

use super::{assert_edges, assert_errors, describe};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}

#[test]
fn comments_and_columns_give_the_direction() {
    assert_edges(
        &ReadOptions::new(),
        &[
            ("# Undirected graph: x\n1\t2", "1>2:1 2>1:1"),
            ("# This is an undirected graph\n1\t2", "1>2:1 2>1:1"),
            ("# Undirected graph\n,a,b\na,0,3\nb,,0", "a>b:3 b>a:3"),
            ("% asym unweighted\n% 3 3 3\n3 2\n2 1\n1 3", "3>2:1 2>1:1 1>3:1"),
            ("3\n3\n0 1 1\n1 0 2\n2 1 0", "0>1:1 1>0:2 2>1:0"),
            ("3 2\nA B\nB C", "A>B:1 B>C:1"),
            ("from to weight\n1 a b 4\n2 b c 2", "a>b:4 b>c:2"),
            ("a,b,{'weight': 2}\nb,c,{'weight': 1}", "a>b:2 b>c:1"),
            ("Undirected network\n\nfrom,to\na,b", "a>b:1 b>a:1"),
            ("# undirected=0\n1 2", "1>2:1"),
            ("# Road network, not directed\n1 2", "1>2:1 2>1:1"),
            ("# Road network (undirected)\n1 2", "1>2:1 2>1:1"),
            ("from,to,km,direct,meals\na,b,1,no,both", "a>b:1"),
            ("from,to,oneway,key\na,b,no,k", "a>b:1 b>a:1"),
            ("from,to,direction\na,b,<->\nb,c,1-way", "a>b:1 b>a:1 b>c:1"),
            ("# directed: false\n1 2", "1>2:1 2>1:1"),
            ("from,to,Two-way\na,b,yes\nb,c,no", "a>b:1 b>a:1 b>c:1"),
            ("from,to,one_way\na,b,0\nb,c,1", "a>b:1 b>a:1 b>c:1"),
            ("from,to,kind\na,b,two way\nb,c,one way", "a>b:1 b>a:1 b>c:1"),
            ("u,v,key,oneway,length\n1,2,0,False,5\n2,1,0,False,6", "1>2:5 2>1:6"),
            ("\"V1\",\"V2\"\n\"a\",\"b\"", "a>b:1"),
            ("# Not an undirected graph\n1\t2", "1>2:1"),
            ("% asym posweighted\n1 2 4 1700000000", "1>2:4"),
            ("% sym unweighted\n1 2 1 1700000000", "1>2:1 2>1:1"),
            ("% bip unweighted\n1 1", "L1>R1:1 R1>L1:1"),
            ("from,to,undirected\na,b,yes\nb,c,no", "a>b:1 b>a:1 b>c:1"),
        ],
    );
}

#[test]
fn counts_add_nodes_and_are_held_against_the_rows() {
    let nodes = |file: &str| ReadOptions::new().parse(file).unwrap().node_count();
    assert_eq!(["9 1\n1 2 5", "9\n1\n0 2 5", "9\n1 2 5\n2 3 5"].map(nodes), [9; 3]);
    assert_errors(
        &ReadOptions::new(),
        &[("3 3\n1 2 5\n2 3 5", "promises 3 edges"), ("3 1\n1 4 5", "line 2")],
    );
}

#[test]
fn the_reading_names_what_was_chosen() {
    let network = ReadOptions::new().parse("Fares\n\nkm;to;from\n3;b;a").unwrap();
    let reading = network.reading();
    assert_eq!((reading.format, reading.header), (Format::EdgeList, Some(3)));
    assert_eq!(reading.columns, ["from", "to", "km"]);
    assert_eq!(reading.direction, Direction::Directed);
    let network = ReadOptions::new().parse("# Undirected graph\n1 2").unwrap();
    assert_eq!(
        (network.reading().header, network.reading().direction),
        (None, Direction::Undirected)
    );
}

#[test]
fn a_named_separator_settles_a_doubt() {
    let file = "a b\t3\nb c\t4";
    assert_errors(&ReadOptions::new(), &[(file, "the option `separator`")]);
    assert_edges(&ReadOptions::new().separator(' '), &[(file, "a>b:3 b>c:4")]);
    assert_edges(&ReadOptions::new().separator('\t'), &[(file, "a b>3:1 b c>4:1")]);
}

#[test]
fn a_named_encoding_is_decoded() {
    let korean = encoding_rs::EUC_KR.encode("서울,부산,325").0;
    let read = |label: &str| ReadOptions::new().encoding(label).parse(&korean);
    assert_eq!(describe(&read("euc-kr").unwrap()), "서울>부산:325");
    assert!(read("klingon").unwrap_err().to_string().contains("klingon"));
    assert!(read("utf-8").is_err());
}

#[test]
fn gzip_is_unpacked_whole_or_refused() {
    let members = [gzip(b"a b 1\n"), gzip(b"b c 2\n")].concat();
    assert_eq!(describe(&ReadOptions::new().parse(&members).unwrap()), "a>b:1 b>c:2");
    let cut = ReadOptions::new().parse(&members[..members.len() - 3]).unwrap_err();
    assert!(cut.to_string().contains("gzip data is damaged or cut short"), "{cut}");
}

#[test]
#[ignore = "takes a gigabyte"]
fn gzip_past_the_limit_is_refused() {
    let bomb = gzip(&vec![b'\n'; 1 << 20]).repeat(1025);
    let message = ReadOptions::new().parse(bomb).unwrap_err().to_string();
    assert!(message.contains("1 GiB"), "{message}");
}

#[test]
fn a_weight_that_a_decimal_would_round_is_an_error() {
    type Exact = gridpaths::Checked<rust_decimal::Decimal>;
    let edges =
        |weight: &str| ReadOptions::new().parse(format!("a b {weight}")).unwrap().edges::<Exact>();
    assert_eq!(edges("0.1000").unwrap()[0].2.0.to_string().trim_end_matches('0'), "0.1");
    for rounded in ["0.1234567890123456789012345678901", "0.00000000000000000000000000000001"] {
        assert!(edges(rounded).is_err(), "{rounded}");
    }
}

#[test]
fn a_remark_that_may_give_the_direction_is_asked_about() {
    let file = "# Some roads are two-way\n1 2";
    assert_errors(
        &ReadOptions::new(),
        &[(file, "line 1: this line may call the graph undirected")],
    );
    let others = ["# Bidirectional Dijkstra test\n1 2", "1 2 {'directed': False}"];
    assert_errors(&ReadOptions::new(), &others.map(|file| (file, "the option `undirected`")));
    assert_edges(&ReadOptions::new().undirected(false), &[(file, "1>2:1")]);
}

#[test]
fn an_edge_of_networkx_never_weighs_one_in_silence() {
    let cases = [
        ("a b {'weight': 2}\nb c {}", "line 2, column 3: the weight is missing"),
        ("a b {'label': '5 km'}", "ambiguous among \"label\""),
    ];
    assert_errors(&ReadOptions::new(), &cases);
}
