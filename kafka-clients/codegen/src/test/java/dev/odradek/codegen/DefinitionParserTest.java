package dev.odradek.codegen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DefinitionParserTest {
    @Test
    void readsFieldsAndSharesAStructBetweenItsUses() {
        Definition definition = DefinitionParser.parse("""
                # About.
                record Sample versions=0-3 flexible=2+
                  first   []Entry 1-2
                    name  string? default=null
                  second  []Entry 3+ tag=0
                """);

        Definition.Body body = definition.bodies().get(0);
        assertThat(body.fields())
                .containsExactly(
                        new Field("first", "Entry", true, new Versions(1, 2), Versions.NONE, null, null),
                        new Field("second", "Entry", true, Versions.parse("3+"), Versions.NONE, 0, null));
        assertThat(body.structs().get("Entry"))
                .containsExactly(new Field("name", "string", false, Versions.ALL, Versions.ALL, null, "null"));
    }

    /** A semicolon stands for a line break. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '  a int33'                      | a has the unknown type int33
            '  a'                            | a has no type
            '  a int32 4+'                   | a begins after the message's last version
            '  a int32 2-1'                  | the versions 2-1 run backwards
            '  a int32 defualt=1'            | unknown option defualt=1
            '  a int32 1+ 2+'                | versions is given twice
            '  a Entry;    b int32'          | a is a lone struct, which needs a tag
            '  a int32;    b int32'          | unexpected indentation
            '   a int32'                     | unexpected indentation
            '  a int32;b int32'              | unexpected line b int32
            '  a int32 tag=0;  b bool tag=0' | b repeats the tag 0
            """)
    void rejectsABadField(String fields, String problem) {
        assertRejected("# About.;record Sample versions=0-3 flexible=0+;" + fields, problem);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            'record Sample versions=0'                            | the first line must be a comment
            '# About.;message Sample versions=0'                  | expected api NAME or record NAME
            '# About.;record Sample'                              | versions= is missing
            '# About.;api Sample versions=0;request;response'     | key= is missing
            '# About.;api Sample key=1 versions=0;response'       | expected the Request
            '# About.;api Sample key=1 versions=0;request'        | expected the Response
            """)
    void rejectsABadOutline(String text, String problem) {
        assertRejected(text, problem);
    }

    private static void assertRejected(String text, String problem) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DefinitionParser.parse(text.replace(';', '\n')))
                .withMessageContaining(problem);
    }
}
