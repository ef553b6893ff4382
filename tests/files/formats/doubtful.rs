//! Edge lists that invite a wrong reading give the right edges, or an error with a way to choose.

use gridpaths::io::{Format, ReadOptions};

use super::{assert_edges, assert_errors};

#[track_caller]
fn assert_refused(words: &str, files: &[&str]) {
    let cases: Vec<(&str, &str)> = files.iter().map(|&file| (file, words)).collect();
    assert_errors(&ReadOptions::new(), &cases);
}

#[test]
fn a_header_in_a_comment_must_match_the_rows() {
    let short = "# FromNodeId ToNodeId\n1 2 5\n2 3 7";
    assert_refused(
        "the columns are ambiguous",
        &[
            short,
            "# source target weight\n1 2 5 1700",
            "#\tsource\ttarget\n1\t2\t5",
            "# line from to\n1 2 3",
        ],
    );
    assert_edges(&ReadOptions::new().columns([1, 2, 3]), &[(short, "1>2:5 2>3:7")]);
    assert_edges(
        &ReadOptions::new(),
        &[
            ("# Directed graph\n# Nodes: 2 Edges: 1\n# FromNodeId\tToNodeId\n1\t2", "1>2:1"),
            ("# target source\n# made by hand\n1\t2", "2>1:1"),
            ("# target, source, weight\n1 2 3", "2>1:3"),
            ("# Roads from Bern to Basel\n1 2 3", "1>2:3"),
            ("# Trips to Bern, by origin\na,b", "a>b:1"),
            ("# travel time\n1 2", "1>2:1"),
            ("# b,a\nc,d", "c>d:1"),
            ("#,von,nach\n1,2,3", "2>3:1"),
        ],
    );
}

#[test]
fn only_a_usual_name_makes_a_column_the_weight() {
    let usual = "w value time minutes miles fare rating capacity travel_time_s DistanceKm";
    for name in usual.split(' ') {
        assert_edges(&ReadOptions::new(), &[(&format!("from,to,{name}\na,b,3"), "a>b:3")]);
    }
    let others = "route_id created_at start_time fare_class € time,km line,cost km,Dauer";
    for names in others.split(' ') {
        let numbers = ",1".repeat(names.split(',').count());
        assert_refused("columns are ambiguous", &[&format!("from,to,{names}\na,b{numbers}")]);
    }
    assert_edges(
        &ReadOptions::new(),
        &[
            ("Unnamed: 0,source,target\n0,A,B\n1,B,C", "A>B:1 B>C:1"),
            ("from,to,road,year,km\na,b,A1,1999,3", "a>b:3"),
        ],
    );
}

#[test]
fn ends_are_told_by_name_and_never_by_position() {
    assert_edges(
        &ReadOptions::new(),
        &[
            ("to_zone,from_zone,cost\nb,a,3", "a>b:3"),
            ("Destination IATA,Origin IATA,km\nb,a,3", "a>b:3"),
            ("Station (to),Station (from)\nb,a", "a>b:1"),
            ("line,station1,station2\nJubilee,a,b", "a>b:1"),
            ("time,u,v\n3,a,b", "a>b:3"),
            ("x2,x1,cost\nb,a,3", "a>b:3"),
            ("#,u,v\n1,a,b", "a>b:1"),
            ("#time,from,to\n3,a,b", "a>b:3"),
            ("from_user,to_user\nann,bob", "ann>bob:1"),
            ("Source Protein,Target Protein\nTP53,MDM2", "TP53>MDM2:1"),
            ("From Bern, by destination\n\nfrom_user,to_user\nann,bob", "ann>bob:1"),
            (
                "Start Point,Mile End\nBank,Angel\nAngel,Mile End",
                "Start Point>Mile End:1 Bank>Angel:1 Angel>Mile End:1",
            ),
        ],
    );
    assert_refused(
        "the columns are ambiguous",
        &[
            "line,station1,station2\n1,11,163",
            "Origin IATA,Dest IATA,departure,arrival,km\na,b,08:00,12:00,3",
            "u,v,start,end,weight\na,b,1,2,3",
            "caller,callee,start,end,cost\na,b,1,2,3",
            "staff,boss,valid_from,valid_to\na,b,May,June",
            "target,node,weight\nb,a,3",
        ],
    );
}

#[test]
fn a_first_row_that_may_be_a_header_or_an_edge_is_left_to_the_caller() {
    let (german, pandas) = ("Fahrplan\n\nhonnan;hova;perc\na;b;3", "0,1,2\na,b,5");
    let unfinished = "Bern,Basel,TBD\nChur,Zug,7\nZug,Genf,9";
    let files = [german, pandas, unfinished, "0,1\na,b", "u,v\nann,bob", "name,friend\nann,bob"];
    assert_refused("either a header or an edge", &files);

    assert_refused("either a header or an edge", &["line,u,v\nred,a,b", "person,knows\nann,bob"]);
    assert_edges(&ReadOptions::new().header(true), &[(german, "a>b:3"), (pandas, "a>b:5")]);

    let numbered = || ReadOptions::new().columns([1, 2, 3]);
    assert_errors(&numbered(), &[(unfinished, "the option `header`")]);
    assert_errors(&numbered().header(false), &[(unfinished, "line 1, column 3: the weight")]);
    assert_edges(&numbered().header(true), &[(german, "a>b:3"), (pandas, "a>b:5")]);
    assert_edges(&ReadOptions::new().columns(["honnan", "hova", "perc"]), &[(german, "a>b:3")]);
    assert_edges(&ReadOptions::new().columns([2, 3, 4]), &[(",0,1,2\n0,a,b,5", "a>b:5")]);
    assert_edges(&ReadOptions::new().header(false), &[("start,end\nend,x", "start>end:1 end>x:1")]);
    assert_edges(&ReadOptions::new(), &[("0,1\n0,2", "0>1:1 0>2:1"), ("a,b\nc,d", "a>b:1 c>d:1")]);
}

#[test]
fn a_matrix_without_names_for_its_rows_is_no_edge_list() {
    let doubtful = ["A,B\n0,5\n5,0", "0,5,\n,0,3\n2,,0", "1 1 1 1\n1 1 1 1\n1 1 1 1\n1 1 1 1"];
    assert_refused("matrix without names for its rows", &doubtful);
    assert_edges(
        &ReadOptions::new().format(Format::Table),
        &[(doubtful[0], "A>B:5 B>A:5"), (doubtful[1], "1>2:5 2>3:3 3>1:2")],
    );
    assert_edges(
        &ReadOptions::new(),
        &[
            ("A,B,C\n0,5,2\n5,0,3\n2,3,0", "A>B:5 A>C:2 B>A:5 B>C:3 C>A:2 C>B:3"),
            ("0 1 2 4\n1 0 - -\n2 - 0 -\n3 - 6 0", "1>2:1 1>3:2 1>4:4 2>1:1 3>1:2 4>1:3 4>3:6"),
        ],
    );
    assert_edges(&ReadOptions::new(), &[("from,to\n0,1\n1,0", "0>1:1 1>0:1")]);
}

#[test]
fn an_edge_that_starts_with_a_comment_mark_is_not_dropped() {
    assert_refused(
        "either a comment or an edge",
        &[
            "from,to,km\nA,B,5\n#N/A,C,7",
            "from,to,km\nA,B,5\n#12 Dock,\"Paris, TX\",5",
            "from,to,km\nA,B,5\n#N/A,#N/A,#N/A",
            "id,from,to\n1,A,B\n#2,B,C",
            "%x,C,7\nA,B,5",
            "a b\n#rust b",
            "from,to,km\nA,B,5\n#B,A,5",
        ],
    );
    assert_edges(
        &ReadOptions::new(),
        &[
            ("from,to,km\nA,B,5\n# A,B,5\n# X,Y,5\n#note, later\n####", "A>B:5"),
            ("#my graph\n1 2\n#2 1", "1>2:1"),
        ],
    );
    let tags = "from,to\n#go,ann\n# a remark\nann,bob";
    assert_edges(&ReadOptions::new().comments(true), &[(tags, "ann>bob:1")]);
    assert_edges(&ReadOptions::new().comments(false), &[(tags, "#go>ann:1 ann>bob:1")]);
}

#[test]
fn punctuation_does_not_become_part_of_a_name() {
    assert_refused(
        "an arrow or dash",
        &["1 -> 2\n2 -> 3", "1 -- 2", "a - b", "1->2 5", "a -> b,5"],
    );
    assert_refused("the bracket in", &["(1, 2)", "[1, 2, 5],", "edge(a,b).", "{1 2}"]);
    assert_edges(&ReadOptions::new().columns([1, 3]), &[("1 -> 2\n2 -> 3", "1>2:1 2>3:1")]);
    assert_edges(&ReadOptions::new(), &[("Paris (TX),\"(1, 2)\"", "Paris (TX)>(1, 2):1")]);
}

#[test]
fn a_line_of_counts_that_may_be_an_edge_is_left_to_the_caller() {
    let (plain, weighted) = ("4 3\n1 2\n2 3\n3 4", "3 2\n1 2 5\n2 3 6");
    assert_refused("line 1: this is either an edge or the counts", &[plain, "0,2\n0,0\n0,0"]);
    assert_edges(&ReadOptions::new(), &[(weighted, "1>2:5 2>3:6")]);
    let skip = ReadOptions::new().header(true);
    assert_edges(&skip, &[(plain, "1>2:1 2>3:1 3>4:1"), (weighted, "1>2:5 2>3:6")]);
    assert_errors(&skip, &[("3 2\n1 2 5", "promises 2 edges, but the file ends after 1")]);
    assert_edges(&ReadOptions::new().header(false), &[(plain, "4>3:1 1>2:1 2>3:1 3>4:1")]);
    assert_edges(&ReadOptions::new(), &[("1 2\n2 3\n3 1", "1>2:1 2>3:1 3>1:1")]);
}
