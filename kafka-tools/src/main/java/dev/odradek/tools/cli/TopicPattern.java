package dev.odradek.tools.cli;

import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** A regular expression over topic names, as typed on a command line. */
public final class TopicPattern implements ITypeConverter<Pattern> {
    @Override
    public Pattern convert(String typed) {
        return compile(typed);
    }

    /** No topic name has a comma, a space or a quote: a comma outside braces means "or", and the others are dropped. */
    public static Pattern compile(String typed) {
        try {
            return Pattern.compile(typed.replaceAll("[ \"']", "").replaceAll(",(?!\\d*})", "|"));
        } catch (PatternSyntaxException e) {
            throw new TypeConversionException(
                    "'" + typed + "' is not a regular expression (" + e.getDescription() + "). Write .* for any text");
        }
    }
}
