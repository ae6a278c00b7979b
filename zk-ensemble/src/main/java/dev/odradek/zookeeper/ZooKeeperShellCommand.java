package dev.odradek.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.admin.ZooKeeperAdmin;

/** zookeeper-shell.sh: runs the command in its arguments, or else those on standard input. Fails if any did. */
public final class ZooKeeperShellCommand {
    private static final String USAGE = "Usage: zookeeper-shell.sh HOST:PORT[,HOST:PORT...][/CHROOT] [COMMAND...]";
    private static final int SESSION_TIMEOUT_MS = 30_000;
    private static final int CONNECT_TIMEOUT_S = 8;

    private final PrintStream out = new PrintStream(System.out, true, UTF_8);
    private final PrintStream err = new PrintStream(System.err, true, UTF_8);
    private final CountDownLatch connected = new CountDownLatch(1);

    private ZooKeeperShellCommand() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        System.exit(new ZooKeeperShellCommand().run(List.of(args)) ? 0 : 1);
    }

    private boolean run(List<String> args) throws IOException, InterruptedException {
        if (args.contains("--help") || args.equals(List.of("-h"))) {
            out.println(USAGE);
            out.print("""
                    Without a command, reads commands from standard input. The command 'help' lists them.

                    Examples:
                      zookeeper-shell.sh localhost:2181 ls /brokers/ids
                      zookeeper-shell.sh localhost:2181 get /controller
                    """);
            return true;
        }
        if (args.isEmpty() || args.get(0).startsWith("-")) {
            err.println(USAGE);
            return false;
        }
        String servers = args.get(0);
        List<String> command = args.subList(1, args.size());
        out.println("Connecting to " + servers);
        if (command.isEmpty()) {
            out.println("Welcome to ZooKeeper!");
            out.println("JLine support is disabled");
        }
        try (var session = new ZooKeeperAdmin(servers, SESSION_TIMEOUT_MS, this::onEvent)) {
            if (!connected.await(CONNECT_TIMEOUT_S, SECONDS)) {
                err.printf(
                        "Cannot reach ZooKeeper at %s within %d s. Check the address, and that it is running.%n",
                        servers, CONNECT_TIMEOUT_S);
                return false;
            }
            var shell = new Shell(session, out, err);
            return command.isEmpty() ? runStandardInput(shell) : shell.run(command);
        } catch (IllegalArgumentException e) {
            err.println("'" + servers + "' is not a ZooKeeper address such as localhost:2181: " + e.getMessage());
            return false;
        }
    }

    private static boolean runStandardInput(Shell shell) throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        boolean allSucceeded = true;
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            List<String> words = Shell.words(line);
            if (words.equals(List.of("quit")) || words.equals(List.of("exit"))) {
                break;
            }
            allSucceeded &= words.isEmpty() || shell.run(words);
        }
        return allSucceeded;
    }

    private void onEvent(WatchedEvent event) {
        // Scripts take the last line for the answer, so nothing may follow it.
        if (event.getState() != KeeperState.Closed) {
            out.printf(
                    "%nWATCHER::%n%nWatchedEvent state:%s type:%s path:%s%n",
                    event.getState(), event.getType(), event.getPath());
        }
        if (event.getState() == KeeperState.SyncConnected) {
            connected.countDown();
        }
    }
}
