package dev.odradek.zookeeper;

import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.cli.CliCommand;
import org.apache.zookeeper.cli.CliException;
import org.apache.zookeeper.cli.CliParseException;
import org.apache.zookeeper.cli.CommandFactory;

/** Runs ZooKeeper's own shell commands (ls, get, create and the rest) over one session. */
final class Shell {
    private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|'([^']*)'|(\\S+)");

    private final Map<String, CommandFactory.Command> commands = new TreeMap<>();
    private final ZooKeeper session;
    private final PrintStream out;
    private final PrintStream err;

    Shell(ZooKeeper session, PrintStream out, PrintStream err) {
        this.session = session;
        this.out = out;
        this.err = err;
        for (CommandFactory.Command command : CommandFactory.Command.values()) {
            commands.put(CommandFactory.getInstance(command).getCmdStr(), command);
        }
    }

    /** Splits at spaces. Quotes around a word keep its spaces, and quotes inside one, as in JSON, stay. */
    static List<String> words(String line) {
        return WORD.matcher(line)
                .results()
                .map(word -> word.group(word.group(1) != null ? 1 : word.group(2) != null ? 2 : 3))
                .toList();
    }

    /** Returns whether the command succeeded. If not, one line has said why. */
    boolean run(List<String> words) {
        String name = words.get(0);
        if (name.equals("help")) {
            commands.values().forEach(command -> out.println(usage(CommandFactory.getInstance(command))));
            out.println("quit");
            return true;
        }
        CommandFactory.Command known = commands.get(name);
        if (known == null) {
            err.println("Unknown command '" + name + "'. 'help' lists the commands.");
            return false;
        }
        CliCommand command = CommandFactory.getInstance(known);
        command.setZk(session);
        command.setOut(out);
        command.setErr(err);
        try {
            command.parse(words.toArray(String[]::new)).exec();
            return true;
        } catch (CliParseException e) {
            err.println("Usage: " + usage(command));
        } catch (CliException | IllegalArgumentException e) {
            err.println(Objects.requireNonNullElse(e.getMessage(), "Usage: " + usage(command)));
        }
        return false;
    }

    private static String usage(CliCommand command) {
        return (command.getCmdStr() + " " + command.getOptionStr()).strip();
    }
}
