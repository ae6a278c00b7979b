package dev.odradek.tools.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.odradek.config.Spelling;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help;
import picocli.CommandLine.IHelpSectionRenderer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/**
 * What all commands share. A subclass carries picocli's annotations, does its work in {@code call}, which returns the
 * exit code, and has a {@code main} that calls {@link #runAndExit}. Whatever it throws becomes one line on stderr and
 * exit code 1.
 */
@Command(sortOptions = false, abbreviateSynopsis = true, usageHelpWidth = 110)
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public abstract class Tool implements Callable<Integer> {
    protected static final int SUCCESS = 0;
    protected static final int FAILURE = 1;

    static {
        StderrLogging.install();
    }

    @Spec
    private CommandSpec spec;

    @Option(
            names = {"--help", "-h"},
            usageHelp = true,
            order = 1000,
            description = "Print this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, order = 1001, description = "Print the version.")
    boolean version;

    private final Preload preload = new Preload();

    public final void runAndExit(String[] args) {
        preload.start();
        System.exit(run(new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8), args));
    }

    /** Returns the exit code. A tool runs once. */
    public final int run(PrintWriter out, PrintWriter err, String... args) {
        CommandLine line = new CommandLine(this)
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setPosixClusteredShortOptionsAllowed(false)
                .setCaseInsensitiveEnumValuesAllowed(true);
        try {
            line.parseArgs(normalized(args));
            if (help || version) {
                return printHelpOrVersion(line);
            }
            preload.await();
            return call();
        } catch (ParameterException problem) {
            return fail(usageProblem(problem));
        } catch (Exception failure) {
            return fail(describe(failure));
        } finally {
            out.flush();
            err.flush();
        }
    }

    private int printHelpOrVersion(CommandLine line) {
        if (help) {
            line.setUsageHelpLongOptionsMaxWidth(36);
            line.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_COMMAND_LIST, new Examples());
            if (!helpFooter().isEmpty()) {
                spec.usageMessage().footer(helpFooter());
            }
            line.usage(out());
        } else {
            out().println(Objects.requireNonNullElse(Tool.class.getPackage().getImplementationVersion(), "unpackaged"));
        }
        return SUCCESS;
    }

    /** Whole command lines for {@code --help}, such as {@code kafka-topics.sh --list}, with {@code #} comments. */
    protected String examples() {
        return "";
    }

    /** What {@code --help} prints last. */
    protected String helpFooter() {
        return "";
    }

    protected final PrintWriter out() {
        return spec.commandLine().getOut();
    }

    protected final PrintWriter err() {
        return spec.commandLine().getErr();
    }

    protected final void warn(String warning) {
        err().println("Warning: " + warning);
    }

    /** Whether the user typed this option, whatever its value. */
    protected final boolean has(String option) {
        return spec.commandLine().getParseResult().hasMatchedOption(option);
    }

    /** For the tools whose action is a word without dashes. */
    protected static void requireAction(String typed, Collection<String> actions) {
        if (!actions.contains(typed)) {
            throw new ToolException((typed.isEmpty() ? "" : "'" + typed + "' is not an action. ") + "Give one of "
                    + String.join(", ", new TreeSet<>(actions)) + "." + Spelling.suggestion(typed, actions));
        }
    }

    protected final void requireOneOf(List<String> options) {
        if (options.stream().filter(this::has).count() != 1) {
            throw new ToolException("Give exactly one of " + String.join(", ", options) + ".");
        }
    }

    /** With other actions these options would do nothing, so they are refused. */
    protected final void allowOnlyWith(List<String> options, String... actions) {
        for (String option : options) {
            if (has(option) && Arrays.stream(actions).noneMatch(this::has)) {
                throw new ToolException(option + " only goes with " + String.join(" or ", actions) + ".");
            }
        }
    }

    /** The one line that tells a user about {@code failure}. */
    public static String describe(Throwable failure) {
        Throwable cause = failure.getCause();
        if (cause != null && (failure instanceof ExecutionException || failure instanceof CompletionException)) {
            return describe(cause);
        }
        String message = failure.getMessage();
        return (message == null ? failure.toString() : message).replaceAll("\\R", " ");
    }

    private int fail(String problem) {
        err().println("Error: " + problem);
        return FAILURE;
    }

    private String usageProblem(ParameterException problem) {
        String advice = " See " + spec.name() + " --help.";
        // A misspelt option comes first, since it is the reason why a required one is missing.
        List<String> unmatched = spec.commandLine().getUnmatchedArguments();
        if (unmatched.isEmpty()) {
            return describe(problem)
                            .replaceFirst("is not (a long|an int|a short)$", "is not a whole number, or is too large")
                    + "." + advice;
        }
        String typed = unmatched.get(0);
        List<String> options = List.copyOf(spec.optionsMap().keySet());
        String name = "--" + typed.replaceFirst("^\\p{Pd}+", "").split("=", 2)[0];
        String suggestion = Spelling.closest(name, options)
                .or(() -> options.stream()
                        .filter(option -> name.length() > 2 && option.startsWith(name))
                        .findFirst())
                .map(option -> " Did you mean " + option + "?")
                .orElse(advice);
        return "'" + typed + "' is not an option of " + spec.name() + "." + suggestion;
    }

    /** Kafka's tools take {@code -topic} for {@code --topic}. A value stays as it is. */
    private String[] normalized(String[] args) {
        String[] result = args.clone();
        for (int i = 0; i < result.length; i++) {
            String name = result[i].split("=", 2)[0];
            if (name.startsWith("-") && spec.optionsMap().containsKey("-" + name)) {
                result[i] = "-" + result[i];
            }
            OptionSpec option = spec.optionsMap().get(result[i]);
            if (option != null && option.arity().min() > 0) {
                i++;
            }
        }
        return result;
    }

    /**
     * Rendered here because picocli would wrap the lines, and they must stay fit to be pasted. A lambda would keep
     * picocli's own renderers out of the class-data archive.
     */
    private final class Examples implements IHelpSectionRenderer {
        @Override
        public String render(Help help) {
            return examples().isEmpty() ? "" : "\nExamples:\n" + examples().indent(2);
        }
    }
}
