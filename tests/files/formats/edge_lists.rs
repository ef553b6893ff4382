//! Separators, headers and columns of edge lists.

use gridpaths::io::{Format, ReadOptions};

use super::{assert_edges, assert_errors};

#[test]
fn two_columns_are_unweighted_and_three_are_weighted() {
    assert_edges(
        &ReadOptions::new(),
        &[
            ("a,b\nb,c", "a>b:1 b>c:1"),
            ("a b 0\nb c -2.5", "a>b:0 b>c:-2.5"),
            ("NAN,INF,3\nINF,c,inf", "NAN>INF:3"),
            ("0 1 2\n1 2 3\n2 0 5", "0>1:2 1>2:3 2>0:5"),
            ("c d 1\np q 3", "c>d:1 p>q:3"),
        ],
    );
}

#[test]
fn the_separator_is_told_from_what_cells_hold() {
    assert_edges(
        &ReadOptions::new(),
        &[
            ("New York,Los Angeles\nLos Angeles,Reno", "New York>Los Angeles:1 Los Angeles>Reno:1"),
            ("Paris, TX\tRome, GA\t3", "Paris, TX>Rome, GA:3"),
            ("Paris, TX;Rome, GA;3,5", "Paris, TX>Rome, GA:3.5"),
            ("New York\tBoston", "New York>Boston:1"),
            ("a,\tb,\t3\t\nb,\tc,\t4\t", "a>b:3 b>c:4"),
            ("a b\nb\tc", "a>b:1 b>c:1"),
            ("a b 1,5\nb c 2,5", "a>b:1.5 b>c:2.5"),
            ("  a   b   3  \n b  c  4 # slow", "a>b:3 b>c:4"),
            ("from,to,km,tags\na,b,1,x;y\nb,c,2,y;z", "a>b:1 b>c:2"),
            ("sep=;\na,1;b,2", "a,1>b,2:1"),
        ],
    );
}

#[test]
fn quotes_keep_a_name_whole() {
    assert_edges(
        &ReadOptions::new(),
        &[
            ("\"a;b\" \"c, d\" 3", "a;b>c, d:3"),
            ("a, \"b, c\" , 3", "a>b, c:3"),
            ("\"say \"\"hi\"\"\",5\" pipe,3\nb,c,4", "say \"hi\">5\" pipe:3 b>c:4"),
            ("from,to\n\"a\n# b\",c", "a\n# b>c:1"),
            ("\"#rust\",#go,3", "#rust>#go:3"),
        ],
    );
    assert_errors(
        &ReadOptions::new(),
        &[
            ("a,b\nb,\"c\nc,d\nd,e", "line 2: a quote is not closed"),
            ("a,b\nb,\"c\nc,\"d\"\nd,e", "line 2: a quote is not closed"),
            ("from,to,km\n\"a\nb\",c,1\nc,d,x", "line 4, column 3"),
        ],
    );
}

#[test]
fn usual_names_decide_the_columns() {
    assert_edges(
        &ReadOptions::new(),
        &[
            ("Weight,TARGET,source\n3,b,a", "a>b:3"),
            ("To Node;From Node;Distance (km)\nb;a;3", "a>b:3"),
            (",source,target,weight\n0,a,b,3", "a>b:3"),
            (",source,target\n0,a,b", "a>b:1"),
            ("src,dst,weight,km\na,b,3,4", "a>b:3"),
            ("weight,u,v\n3,a,b", "a>b:3"),
            ("# weight target source\n3 2 1", "1>2:3"),
            ("# FromNodeId\tToNodeId\n1\t2", "1>2:1"),
            ("source,target,weight\nsource,target,3", "source>target:3"),
            ("#,source,target\n1,10,20", "10>20:1"),
            ("from,to,road\na,b,paved", "a>b:1"),
            ("# source -> target\n1 2 3", "1>2:3"),
            ("from,to,km", ""),
        ],
    );
}

#[test]
fn other_headers_stand_out_from_the_edges() {
    assert_edges(
        &ReadOptions::new(),
        &[
            ("Stop 1,Stop 2,delay\na,b,3", "a>b:3"),
            ("u v\n1 2", "1>2:1"),
            ("station1,station2\nBank,Angel", "Bank>Angel:1"),
            ("Fares from city to city\nfrom to fare\na b 3", "a>b:3"),
            ("Flight routes 2024\n\nfrom to fare\na b 3", "a>b:3"),
        ],
    );
}

#[test]
fn an_edge_is_never_dropped_as_a_header_title_or_comment() {
    assert_edges(
        &ReadOptions::new(),
        &[
            ("start,end,5\nend,x,2", "start>end:5 end>x:2"),
            ("u,v\nv,w", "u>v:1 v>w:1"),
            ("node1,node2\nnode3,node4", "node1>node2:1 node3>node4:1"),
        ],
    );
    assert_errors(
        &ReadOptions::new(),
        &[
            ("a,b,n/a\nc,d,2", "line 1, column 3: the weight \"n/a\""),
            ("a,b,about 12\nc,d,2", "line 1: this is either a header or an edge"),
            ("a,b,1O\nc,d,2", "line 1, column 3"),
            ("a,b,ten\nb,c,2", "line 1: this is either a header or an edge"),
            ("a,b,\nc,d,2", "line 1, column 3: the weight is missing"),
            ("a b 1\nc,d,2\nd,e,3", "line 1: expected 3 columns as on line 2, but found 1"),
            ("a,b,1\nsource,target,km\nx,y,2", "line 1: this is either an edge or a title"),
            ("start,end\nend,x", "line 1: this is either a header or an edge"),
            ("from,to\na,b\nfrom,to\nc,d", "either a header or an edge"),
            ("a,#b,1\n#b,c,2", "line 2: this is either a comment or an edge"),
        ],
    );
}

#[test]
fn gephi_types_give_each_edge_its_direction() {
    let header = "Source,Target,Type,Id,Label,timeset,Weight\n";
    assert_edges(
        &ReadOptions::new(),
        &[
            (&format!("{header}a,b,Undirected,0,,,2.0\nb,c,Directed,1,,,3.0"), "a>b:2 b>a:2 b>c:3"),
            ("Source,Target,Type,Id\na,b,UNDIRECTED,7", "a>b:1 b>a:1"),
            ("from,to,type,km\na,b,rail,7", "a>b:7"),
        ],
    );
    let typo = "Source,Target,Type\na,b,Directed\nb,c,Undirect";
    assert_errors(&ReadOptions::new(), &[(typo, "line 3, column 3: the type \"Undirect\"")]);
}

#[test]
fn ambiguous_columns_are_listed() {
    assert_errors(
        &ReadOptions::new(),
        &[
            ("6,2,4,1289.7", "ambiguous: 1 \"6\", 2 \"2\", 3 \"4\", 4 \"1289.7\"; choose"),
            ("s1,s2,line,time\n1,2,3,4", "ambiguous: 1 \"s1\", 2 \"s2\", 3 \"line\", 4 \"time\""),
            ("from,to,km,minutes\na,b,3,4", "ambiguous"),
            ("from,to,rating,time\na,b,3,4", "ambiguous"),
            ("from,to,timestamp\na,b,1289241911", "ambiguous"),
            ("target,weight\nb,3", "ambiguous"),
            ("0,1,2\n1,0,3\n2,3,0", "either a 3 x 3 matrix"),
        ],
    );
    let edges = ReadOptions::new().format(Format::EdgeList).header(false);
    assert_edges(&edges, &[("0,1,2\n1,0,3\n2,3,0", "0>1:2 1>0:3 2>3:0")]);
}

#[test]
fn columns_are_chosen_by_name_or_number() {
    let file = "Tube\ns1,s2,line,time\n1,2,3,4";
    let with = |columns: &[&str]| ReadOptions::new().columns(columns);
    assert_edges(&with(&["S2", "s1", "Time"]), &[(file, "2>1:4")]);
    assert_edges(
        &with(&["1", "2", "4"]),
        &[(file, "1>2:4"), ("a,b,x,4,\nc,d,y,6,\nb,c,y,5,z", "a>b:4 c>d:6 b>c:5")],
    );
    assert_edges(&with(&["2", "3"]), &[(",a,b,9\n,b,c,9", "a>b:1 b>c:1")]);
    assert_edges(&with(&["start", "end"]), &[("start,end\nend,x", "end>x:1")]);
    assert_errors(
        &with(&["s1", "s2", "km"]),
        &[(file, "no column \"km\"; the columns are 1 \"s1\"")],
    );
    assert_errors(&with(&["1", "2"]), &[("a,b\nb,c\nParis, TX,c", "line 3: expected 2 columns")]);
    assert_errors(&with(&["0", "1"]), &[(file, "no column \"0\"")]);
    assert_errors(&with(&["1", "s1"]), &[(file, "two or three different columns")]);
    assert_errors(&with(&["1"]), &[(file, "two or three different columns")]);
    assert_errors(&with(&["1", "2"]), &[("p sp 1 0", "only to edge lists")]);
}

#[test]
fn errors_name_the_line_and_the_cause() {
    assert_errors(
        &ReadOptions::new(),
        &[
            ("", "line 1: the file is empty"),
            ("# nothing\n\n,,\n", "only comments and empty cells"),
            ("a|b|3\nb|c|4", "line 1: expected two or more columns"),
            (
                "# note\r\ra,b,1\r\rb,c,x",
                "line 5, column 3: the weight \"x\" is not a finite number",
            ),
            ("from,to,km\na,b,1,5", "line 2: expected 3 columns as on line 1, but found 4"),
            ("from,to,km\na,b,1\nTotal,,1", "line 3, column 2: the name of a node is missing"),
            ("a b\nb c\nc d 4", "line 3: expected 2 columns"),
            ("from to weight line\na 3 4\nb c 1 2\nc d 1 2", "line 2: expected 4 columns"),
        ],
    );
}
