// A CycloneDDS peer in the role of the Inspire hands' service, on loopback with multicast off. Usage: inspire_peer DOMAIN
// Motor i starts at q = i / 20 and jumps to its command. Each command goes to stdout, as one line. It ends with stdin.
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "dds/dds.h"
#include "unitree_go.h"

enum { MOTOR_COUNT = 12, PERIOD_MS = 10 };
static const char CONFIG[] =
    "<General><Interfaces><NetworkInterface name='lo'/></Interfaces><AllowMulticast>false</AllowMulticast></General>"
    "<Discovery><ParticipantIndex>auto</ParticipantIndex><Peers><Peer address='127.0.0.1'/></Peers></Discovery>";

int main(int argc, char **argv) {
  dds_entity_t domain = dds_create_domain(atoi(argv[1]), CONFIG);
  dds_entity_t participant = dds_create_participant(atoi(argv[1]), NULL, NULL);
  dds_entity_t commands = dds_create_topic(participant, &unitree_go_msg_dds__MotorCmds__desc, "rt/inspire/cmd", NULL, NULL);
  dds_entity_t states = dds_create_topic(participant, &unitree_go_msg_dds__MotorStates__desc, "rt/inspire/state", NULL, NULL);
  dds_entity_t reader = dds_create_reader(participant, commands, NULL, NULL);
  dds_entity_t writer = dds_create_writer(participant, states, NULL, NULL);
  if (reader < 0 || writer < 0) return 1;

  unitree_go_msg_dds__MotorState_ motors[MOTOR_COUNT] = {0};
  for (int index = 0; index < MOTOR_COUNT; index++) motors[index].q = index / 20.0f;
  unitree_go_msg_dds__MotorStates_ state = {{MOTOR_COUNT, MOTOR_COUNT, motors, false}};
  unitree_go_msg_dds__MotorCmds_ command = {0};
  for (struct pollfd input = {0, POLLIN, 0}; !poll(&input, 1, PERIOD_MS); dds_write(writer, &state)) {
    void *samples[] = {&command};
    dds_sample_info_t info;
    if (dds_take(reader, samples, &info, 1, 1) != 1 || !info.valid_data || command.cmds._length != MOTOR_COUNT) continue;
    for (int index = 0; index < MOTOR_COUNT; index++) printf("%g ", motors[index].q = command.cmds._buffer[index].q);
    puts("");
    fflush(stdout);
  }
  return dds_delete(domain);
}
