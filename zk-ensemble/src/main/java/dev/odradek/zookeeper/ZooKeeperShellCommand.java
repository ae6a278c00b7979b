package dev.odradek.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.odradek.common.config.ConfigException;
import dev.odradek.server.zk.ZkSecurity;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.admin.ZooKeeperAdmin;
import org.jspecify.annotations.Nullable;

/** zookeeper-shell.sh: runs the command in its arguments, or else those on standard input. Fails if any did. */
public final class ZooKeeperShellCommand {
    private static final String USAGE =
            "Usage: zookeeper-shell.sh HOST:PORT[,HOST:PORT...][/CHROOT] [-zk-tls-config-file FILE] [COMMAND...]";
    private static final int SESSION_TIMEOUT_MS = 30_000;
    private static final int CONNECT_TIMEOUT_S = 8;

    private final PrintStream out = new PrintStream(System.out, true, UTF_8);
    private final PrintStream err = new PrintStream(System.err, true, UTF_8);
    private final BlockingQueue<KeeperState> outcomes = new ArrayBlockingQueue<>(1);

    private ZooKeeperShellCommand() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        System.exit(new ZooKeeperShellCommand().run(List.of(args)) ? 0 : 1);
    }

    private boolean run(List<String> args) throws IOException, InterruptedException {
        if (args.contains("--help") || args.equals(List.of("-h"))) {
            out.println(USAGE);
            out.print("""
                    Without a command, reads commands from standard input. The command 'help' lists them.
                    FILE has the zookeeper.ssl.* keys for TLS. To log in, name a JAAS file with a Client section
                    in KAFKA_OPTS=-Djava.security.auth.login.config=FILE.

                    Examples:
                      zookeeper-shell.sh localhost:2181 ls /brokers/ids
                      zookeeper-shell.sh localhost:2181 get /controller
                    """);
            return true;
        }
        List<String> words = new ArrayList<>(args);
        try {
            ZkSecurity security = ZkSecurity.forTool(takeTlsFile(words));
            if (words.isEmpty() || words.get(0).startsWith("-")) {
                err.println(USAGE);
                return false;
            }
            return run(words.get(0), words.subList(1, words.size()), security);
        } catch (ConfigException e) {
            err.println(e.getMessage());
            return false;
        }
    }

    /** The option may stand before the address or after it. */
    private static @Nullable Path takeTlsFile(List<String> words) {
        for (int at = 0; at < Math.min(2, words.size() - 1); at++) {
            if (words.get(at).matches("--?zk-tls-config-file")) {
                words.remove(at);
                return Path.of(words.remove(at));
            }
        }
        return null;
    }

    private boolean run(String servers, List<String> command, ZkSecurity security)
            throws IOException, InterruptedException {
        out.println("Connecting to " + servers);
        if (command.isEmpty()) {
            out.println("Welcome to ZooKeeper!");
            out.println("JLine support is disabled");
        }
        KeeperState ready = security.logsIn() ? KeeperState.SaslAuthenticated : KeeperState.SyncConnected;
        try (var session = new ZooKeeperAdmin(
                servers, SESSION_TIMEOUT_MS, event -> onEvent(event, ready), security.clientOptions())) {
            KeeperState outcome = outcomes.poll(CONNECT_TIMEOUT_S, SECONDS);
            if (outcome != ready) {
                err.println(
                        outcome == KeeperState.AuthFailed
                                ? security.explainFailedLogin(servers)
                                : "Cannot reach ZooKeeper at %s within %d s. %s"
                                        .formatted(servers, CONNECT_TIMEOUT_S, security.explainSilence(servers)));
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

    private void onEvent(WatchedEvent event, KeeperState ready) {
        // Scripts take the last line for the answer, so nothing may follow it.
        if (event.getState() != KeeperState.Closed) {
            out.printf(
                    "%nWATCHER::%n%nWatchedEvent state:%s type:%s path:%s%n",
                    event.getState(), event.getType(), event.getPath());
        }
        if (event.getState() == ready || event.getState() == KeeperState.AuthFailed) {
            outcomes.offer(event.getState());
        }
    }
}
