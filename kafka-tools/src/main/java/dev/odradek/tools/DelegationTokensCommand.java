package dev.odradek.tools;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.CreateDelegationTokenOptions;
import dev.odradek.clients.admin.DescribeDelegationTokenOptions;
import dev.odradek.clients.admin.ExpireDelegationTokenOptions;
import dev.odradek.clients.admin.RenewDelegationTokenOptions;
import dev.odradek.common.security.auth.KafkaPrincipal;
import dev.odradek.common.security.token.delegation.DelegationToken;
import dev.odradek.tools.cli.BrokerOptions;
import dev.odradek.tools.cli.JsonOption;
import dev.odradek.tools.cli.KeyValues;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.tokens.TokenReport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "kafka-delegation-tokens", description = "Creates, renews, expires and describes delegation tokens.")
public final class DelegationTokensCommand extends Tool {
    @Mixin
    private final BrokerOptions brokers = new BrokerOptions();

    @Mixin
    private final JsonOption json = new JsonOption();

    @Option(
            names = "--command-config",
            paramLabel = "FILE",
            description = "A properties file with the login, by SASL or by client certificate.")
    private @Nullable Path commandConfig;

    @Option(names = "--create", description = "Create a token.")
    private boolean create;

    @Option(names = "--renew", description = "Extend a token's life.")
    private boolean renew;

    @Option(names = "--expire", description = "End a token's life.")
    private boolean expire;

    @Option(names = "--describe", description = "List the tokens that you may see, with their HMACs.")
    boolean describe;

    @Option(
            names = "--owner-principal",
            paramLabel = "User:NAME",
            description =
                    "With --create: the owner, if not you. With --describe, repeatable: only the tokens that this user owns, requested or may renew.")
    private List<String> ownerNames = new ArrayList<>();

    @Option(
            names = "--renewer-principal",
            paramLabel = "User:NAME",
            description = "Who may renew and expire the new token besides its owner. Repeatable.")
    private List<String> renewerNames = new ArrayList<>();

    @Option(
            names = "--max-life-time-period",
            paramLabel = "MS",
            description = "How long renewals can keep the new token alive. Default: -1, for the brokers' limit.")
    private long maxLifetimeMs = -1;

    @Option(
            names = "--renew-time-period",
            paramLabel = "MS",
            description =
                    "How long from now the token is to last. Default: -1, for the brokers' delegation.token.expiry.time.ms.")
    private long renewPeriodMs = -1;

    @Option(
            names = "--expiry-time-period",
            paramLabel = "MS",
            description = "How long from now the token is to last. Default: -1, which removes it at once.")
    private long expiryPeriodMs = -1;

    @Option(names = "--hmac", paramLabel = "BASE64", description = "The token to renew or expire.")
    private String hmacText = "";

    public static void main(String[] args) {
        new DelegationTokensCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                kafka-delegation-tokens.sh --bootstrap-server localhost:9093 --command-config alice.properties \\
                  --create --renewer-principal User:scheduler
                kafka-delegation-tokens.sh --bootstrap-server localhost:9093 --command-config alice.properties --describe
                kafka-delegation-tokens.sh --bootstrap-server localhost:9093 --command-config alice.properties \\
                  --expire --hmac "$HMAC"
                """;
    }

    @Override
    public Integer call() throws ExecutionException, InterruptedException {
        checkOptions();
        List<KafkaPrincipal> owners = principals(ownerNames);
        List<KafkaPrincipal> renewers = principals(renewerNames);
        byte[] hmac = renew || expire ? hmac() : new byte[0];
        try (Admin admin = brokers.connect(new HashMap<>(KeyValues.of(commandConfig, List.of())), Admin::create)) {
            if (create) {
                create(admin, owners, renewers);
            } else if (renew) {
                announce("renew token operation with hmac :" + hmacText + " , renew-time-period :" + renewPeriodMs);
                var options = new RenewDelegationTokenOptions().renewTimePeriodMs(renewPeriodMs);
                printExpiry(
                        "renew",
                        admin.renewDelegationToken(hmac, options)
                                .expiryTimestamp()
                                .get());
            } else if (expire) {
                announce("expire token operation with hmac :" + hmacText + " , expire-time-period :" + expiryPeriodMs);
                var options = new ExpireDelegationTokenOptions().expiryTimePeriodMs(expiryPeriodMs);
                printExpiry(
                        "expire",
                        admin.expireDelegationToken(hmac, options)
                                .expiryTimestamp()
                                .get());
            } else {
                list(admin, owners);
            }
        }
        return SUCCESS;
    }

    private void checkOptions() {
        requireOneOf(List.of("--create", "--renew", "--expire", "--describe"));
        allowOnlyWith(List.of("--renewer-principal", "--max-life-time-period"), "--create");
        allowOnlyWith(List.of("--owner-principal"), "--create", "--describe");
        allowOnlyWith(List.of("--hmac"), "--renew", "--expire");
        allowOnlyWith(List.of("--renew-time-period"), "--renew");
        allowOnlyWith(List.of("--expiry-time-period"), "--expire");
        if (create && ownerNames.size() > 1) {
            throw new ToolException("A token has one owner. Give --owner-principal once.");
        }
    }

    private static List<KafkaPrincipal> principals(List<String> typed) {
        return typed.stream().map(String::strip).map(KafkaPrincipal::parse).toList();
    }

    private byte[] hmac() {
        if (hmacText.isBlank()) {
            throw new ToolException("Name the token with --hmac, as --create or --describe prints it.");
        }
        try {
            return Base64.getDecoder().decode(hmacText.strip());
        } catch (IllegalArgumentException e) {
            throw new ToolException("--hmac is not Base64. Copy the whole HMAC column, as --describe prints it.", e);
        }
    }

    private void create(Admin admin, List<KafkaPrincipal> owners, List<KafkaPrincipal> renewers)
            throws ExecutionException, InterruptedException {
        announce("create token operation with renewers :" + renewers + " , max-life-time-period :" + maxLifetimeMs);
        var options = new CreateDelegationTokenOptions().renewers(renewers).maxlifeTimeMs(maxLifetimeMs);
        owners.forEach(options::owner);
        DelegationToken token =
                admin.createDelegationToken(options).delegationToken().get();
        if (json.isSet()) {
            json.print(out(), TokenReport.of(token));
        } else {
            out().println("Created delegation token with tokenId : "
                    + token.tokenInfo().tokenId());
            TokenReport.print(out(), List.of(token));
        }
    }

    private void list(Admin admin, List<KafkaPrincipal> owners) throws ExecutionException, InterruptedException {
        announce("describe token operation for " + (owners.isEmpty() ? "current user." : "owners: " + owners));
        var options = new DescribeDelegationTokenOptions().owners(owners.isEmpty() ? null : owners);
        List<DelegationToken> tokens =
                admin.describeDelegationToken(options).delegationTokens().get();
        if (json.isSet()) {
            json.print(out(), tokens.stream().map(TokenReport::of).toList());
        } else {
            out().print("Total number of tokens : " + tokens.size());
            TokenReport.print(out(), tokens);
        }
    }

    private void announce(String call) {
        if (!json.isSet()) {
            out().println("Calling " + call);
        }
    }

    private void printExpiry(String action, long expiryMs) {
        if (json.isSet()) {
            json.print(out(), Map.of("expiryTimestamp", expiryMs));
        } else {
            out().println("Completed " + action + " operation. New expiry date : " + TokenReport.date(expiryMs));
        }
    }
}
