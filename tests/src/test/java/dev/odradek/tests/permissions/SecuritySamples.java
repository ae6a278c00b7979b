package dev.odradek.tests.permissions;

import static dev.odradek.protocol.ErrorCode.CLUSTER_AUTHORIZATION_FAILED;
import static dev.odradek.protocol.ErrorCode.DELEGATION_TOKEN_AUTHORIZATION_FAILED;
import static dev.odradek.protocol.ErrorCode.DELEGATION_TOKEN_OWNER_MISMATCH;
import static dev.odradek.tests.permissions.Sample.filtered;
import static dev.odradek.tests.permissions.Sample.refused;

import dev.odradek.common.acl.AclOperation;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.protocol.message.AlterUserScramCredentialsRequest;
import dev.odradek.protocol.message.CreateAclsRequest;
import dev.odradek.protocol.message.CreateDelegationTokenRequest;
import dev.odradek.protocol.message.DeleteAclsRequest;
import dev.odradek.protocol.message.DescribeAclsRequest;
import dev.odradek.protocol.message.DescribeDelegationTokenRequest;
import dev.odradek.protocol.message.DescribeUserScramCredentialsRequest;
import dev.odradek.protocol.message.ExpireDelegationTokenRequest;
import dev.odradek.protocol.message.RenewDelegationTokenRequest;
import dev.odradek.tests.harness.Login;
import java.util.List;

/** ACLs, SCRAM credentials and delegation tokens. */
final class SecuritySamples {
    private static final int ANY = 1;

    static final List<Sample> ALL = List.of(
            refused(CLUSTER_AUTHORIZATION_FAILED, SecuritySamples::describeAcls),
            refused(
                    CLUSTER_AUTHORIZATION_FAILED,
                    scene -> new CreateAclsRequest()
                            .creations(List.of(
                                    aclOfUser(scene, scene.inEarnest() ? AclOperation.ALL : AclOperation.READ)))),
            refused(
                    CLUSTER_AUTHORIZATION_FAILED,
                    scene -> deleteAclsOn(scene.inEarnest() ? scene.topic() : scene.missingTopic())),
            refused(CLUSTER_AUTHORIZATION_FAILED, SecuritySamples::describeCredentials),
            refused(CLUSTER_AUTHORIZATION_FAILED, SecuritySamples::setCredential),
            filtered(SecuritySamples::describeTokens),
            refused(DELEGATION_TOKEN_AUTHORIZATION_FAILED, SecuritySamples::createToken)
                    .named("for another user")
                    .from(3),
            refused(
                    DELEGATION_TOKEN_OWNER_MISMATCH,
                    scene -> new RenewDelegationTokenRequest()
                            .hmac(scene.token().hmac())
                            .renewPeriodMs(600_000)),
            refused(
                    DELEGATION_TOKEN_OWNER_MISMATCH,
                    scene -> new ExpireDelegationTokenRequest()
                            .hmac(scene.token().hmac())
                            .expiryTimePeriodMs(scene.inEarnest() ? -1 : 600_000)));

    private SecuritySamples() {}

    static CreateAclsRequest.Creation aclOfUser(Scene scene, AclOperation operation) {
        return Rule.allow(operation, ResourceType.TOPIC)
                .matching(Rule.Pattern.LITERAL)
                .toCreation(scene.user(), scene);
    }

    static DescribeAclsRequest describeAcls(Scene scene) {
        return new DescribeAclsRequest()
                .resourceTypeFilter(ANY)
                .resourceNameFilter(null)
                .patternTypeFilter(ANY)
                .principalFilter("User:" + scene.user())
                .hostFilter(null)
                .operation(ANY)
                .permissionType(ANY);
    }

    private static DeleteAclsRequest deleteAclsOn(String topic) {
        return new DeleteAclsRequest()
                .filters(List.of(new DeleteAclsRequest.Filter()
                        .resourceTypeFilter(ResourceType.TOPIC.code())
                        .resourceNameFilter(topic)
                        .principalFilter(null)
                        .hostFilter(null)
                        .operation(ANY)
                        .permissionType(ANY)));
    }

    static DescribeUserScramCredentialsRequest describeCredentials(Scene scene) {
        return new DescribeUserScramCredentialsRequest()
                .users(List.of(new DescribeUserScramCredentialsRequest.User().name(scene.user())));
    }

    static DescribeDelegationTokenRequest describeTokens(Scene scene) {
        return new DescribeDelegationTokenRequest()
                .owners(List.of(new DescribeDelegationTokenRequest.Owner()
                        .principalType("User")
                        .principalName(scene.user())));
    }

    static CreateDelegationTokenRequest createToken(Scene scene) {
        return new CreateDelegationTokenRequest()
                .ownerPrincipalType("User")
                .ownerPrincipalName(scene.user())
                .maxLifetimeMs(-1)
                .renewers(List.of(new CreateDelegationTokenRequest.Renewer()
                        .principalType("User")
                        .principalName(Login.ADMIN)));
    }

    private static AlterUserScramCredentialsRequest setCredential(Scene scene) {
        return new AlterUserScramCredentialsRequest()
                .upsertions(List.of(new AlterUserScramCredentialsRequest.Upsertion()
                        .name(scene.user())
                        .mechanism(1)
                        .iterations(scene.inEarnest() ? 4096 : 1)
                        .salt(new byte[16])
                        .saltedPassword(new byte[32])));
    }
}
