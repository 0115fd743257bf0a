<!-- A 70 kg humanoid with the joints, dimensions, inertias and limits that Unitree publishes for the H1-2.
     The torso carries 3.016 kg more than Unitree's. Group 1 is drawn; group 3 collides. -->
<mujoco model="h1_2">
  <compiler angle="radian" autolimits="true"/>
  <default>
    <joint armature="0.07" damping="0.7" frictionloss="0.2"/>
    <default class="shell">
      <geom contype="0" conaffinity="0" group="1" rgba="0.8 0.82 0.85 1"/>
    </default>
    <default class="frame">
      <geom contype="0" conaffinity="0" group="1" rgba="0.3 0.32 0.36 1"/>
    </default>
    <default class="motor">
      <geom contype="0" conaffinity="0" group="1" rgba="0.17 0.18 0.21 1"/>
    </default>
    <default class="trim">
      <geom contype="0" conaffinity="0" group="1" rgba="0.2 0.72 0.8 1"/>
    </default>
    <default class="visor">
      <geom contype="0" conaffinity="0" group="1" rgba="0.04 0.05 0.07 1"/>
    </default>
    <default class="solid">
      <geom group="3" rgba="0.8 0.4 0.2 0.4"/>
    </default>
  </default>
  <worldbody>
    <body name="pelvis" pos="0 0 0.965">
      <freejoint name="base"/>
      <inertial mass="5.983" pos="-0.0004 0.000037 -0.04686" fullinertia="0.04917 0.009026 0.05316 -1.989e-05 -4.846e-05 3.466e-06"/>
      <geom class="shell" type="capsule" size="0.06" fromto="0 -0.075 -0.045 0 0.075 -0.045"/>
      <geom class="shell" type="capsule" size="0.04" fromto="0.024 0 -0.05 0.024 0 -0.11"/>
      <geom class="motor" type="cylinder" size="0.062" fromto="0 0 -0.01 0 0 0.035"/>
      <geom class="trim" type="cylinder" size="0.063" fromto="0 0 0.024 0 0 0.029"/>
      <geom class="solid" type="capsule" size="0.06" fromto="0 -0.08 -0.04 0 0.08 -0.04"/>
      <body name="left_hip_yaw_link" pos="0 0.0875 -0.1632">
        <joint name="left_hip_yaw_joint" axis="0 0 1" range="-0.43 0.43" actuatorfrcrange="-200 200"/>
        <inertial mass="2.829" pos="0 -0.0262 0.00665" fullinertia="0.004554 0.005689 0.003549 5.585e-09 8.168e-07 -0.0003452"/>
        <geom class="motor" type="cylinder" size="0.055" fromto="0 0 0.03 0 0 0.08"/>
        <geom class="frame" type="cylinder" size="0.062" fromto="0 -0.06 0 0 0.02 0"/>
        <body name="left_hip_pitch_link" pos="0 0.0755 0">
          <joint name="left_hip_pitch_joint" axis="0 1 0" range="-3.14 2.5" actuatorfrcrange="-200 200"/>
          <inertial mass="2.92" pos="-0.00781 -0.00472 -0.000063" fullinertia="0.005595 0.003863 0.004451 0.0001433 -1.185e-05 -9.607e-06"/>
          <geom class="motor" type="cylinder" size="0.06" fromto="-0.056 0 0 0.054 0 0"/>
          <geom class="trim" type="cylinder" size="0.032" fromto="-0.059 0 0 0.057 0 0"/>
          <body name="left_hip_roll_link">
            <joint name="left_hip_roll_joint" axis="1 0 0" range="-0.43 3.14" actuatorfrcrange="-200 200"/>
            <inertial mass="4.962" pos="0.00417 -0.00858 -0.19451" fullinertia="0.04631 0.04796 0.008915 -0.0003226 -0.0012 0.0002881"/>
            <geom class="frame" type="box" size="0.03 0.034 0.17" pos="0 0 -0.2"/>
            <geom class="shell" type="capsule" size="0.052" fromto="0.012 0 -0.1 0.004 0 -0.3"/>
            <geom class="shell" type="capsule" size="0.046" fromto="-0.022 0 -0.1 -0.002 0 -0.3"/>
            <geom class="solid" type="capsule" size="0.055" fromto="0 0 -0.07 0 0 -0.35"/>
            <body name="left_knee_link" pos="0 0 -0.4">
              <joint name="left_knee_joint" axis="0 1 0" range="-0.12 2.19" actuatorfrcrange="-300 300"/>
              <inertial mass="3.839" pos="0.00018 0.00012 -0.16894" fullinertia="0.039 0.03904 0.00503 -7.236e-05 -0.0007945 -1.866e-05"/>
              <geom class="motor" type="cylinder" size="0.05" fromto="0 -0.05 0 0 0.05 0"/>
              <geom class="trim" type="cylinder" size="0.026" fromto="0 -0.053 0 0 0.053 0"/>
              <geom class="shell" type="capsule" size="0.04" fromto="0.006 0 -0.075 0.002 0 -0.24"/>
              <geom class="frame" type="capsule" size="0.034" fromto="-0.026 0 -0.08 -0.012 0 -0.19"/>
              <geom class="frame" type="box" size="0.017 0.02 0.09" pos="0 0 -0.31"/>
              <geom class="motor" type="capsule" size="0.006" fromto="-0.042 0 -0.17 -0.036 0 -0.41"/>
              <geom name="left_knee" class="solid" type="sphere" size="0.05" pos="0 0 0"/>
              <geom class="solid" type="capsule" size="0.036" fromto="0 0 -0.08 0 0 -0.3"/>
              <body name="left_ankle_pitch_link" pos="0 0 -0.4">
                <joint name="left_ankle_pitch_joint" axis="0 1 0" range="-0.8973 0.5236" actuatorfrcrange="-60 60"/>
                <inertial mass="0.102" pos="-0.00029 0 -0.01079" fullinertia="2.394e-05 2.184e-05 1.341e-05 0 1.21e-07 0"/>
                <geom class="motor" type="cylinder" size="0.028" fromto="0 -0.03 0 0 0.03 0"/>
                <body name="left_ankle_roll_link" pos="0 0 -0.02">
                  <joint name="left_ankle_roll_joint" axis="1 0 0" range="-0.2618 0.2618" actuatorfrcrange="-40 40"/>
                  <inertial mass="0.747" pos="0.02959 0 -0.01597" fullinertia="0.0006488 0.003435 0.003583 0 0.0001584 0"/>
                  <geom class="motor" type="box" size="0.129 0.043 0.007" pos="0.044 0 -0.038"/>
                  <geom class="shell" type="box" size="0.066 0.039 0.012" pos="-0.013 0 -0.019"/>
                  <geom class="shell" type="box" size="0.06 0.039 0.008" pos="0.108 0 -0.024" quat="0.9976 0 0.0698 0"/>
                  <geom name="left_foot" class="solid" type="box" size="0.129 0.042 0.015" pos="0.044 0 -0.03"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
      <body name="right_hip_yaw_link" pos="0 -0.0875 -0.1632">
        <joint name="right_hip_yaw_joint" axis="0 0 1" range="-0.43 0.43" actuatorfrcrange="-200 200"/>
        <inertial mass="2.829" pos="0 0.0262 0.00665" fullinertia="0.004554 0.005689 0.003549 -5.585e-09 8.168e-07 0.0003452"/>
        <geom class="motor" type="cylinder" size="0.055" fromto="0 0 0.03 0 0 0.08"/>
        <geom class="frame" type="cylinder" size="0.062" fromto="0 0.06 0 0 -0.02 0"/>
        <body name="right_hip_pitch_link" pos="0 -0.0755 0">
          <joint name="right_hip_pitch_joint" axis="0 1 0" range="-3.14 2.5" actuatorfrcrange="-200 200"/>
          <inertial mass="2.92" pos="-0.00781 0.00472 -0.000063" fullinertia="0.005595 0.003863 0.004451 -0.0001433 -1.185e-05 9.607e-06"/>
          <geom class="motor" type="cylinder" size="0.06" fromto="-0.056 0 0 0.054 0 0"/>
          <geom class="trim" type="cylinder" size="0.032" fromto="-0.059 0 0 0.057 0 0"/>
          <body name="right_hip_roll_link">
            <joint name="right_hip_roll_joint" axis="1 0 0" range="-3.14 0.43" actuatorfrcrange="-200 200"/>
            <inertial mass="4.962" pos="0.00417 0.00858 -0.19451" fullinertia="0.04631 0.04796 0.008915 0.0003226 -0.0012 -0.0002881"/>
            <geom class="frame" type="box" size="0.03 0.034 0.17" pos="0 0 -0.2"/>
            <geom class="shell" type="capsule" size="0.052" fromto="0.012 0 -0.1 0.004 0 -0.3"/>
            <geom class="shell" type="capsule" size="0.046" fromto="-0.022 0 -0.1 -0.002 0 -0.3"/>
            <geom class="solid" type="capsule" size="0.055" fromto="0 0 -0.07 0 0 -0.35"/>
            <body name="right_knee_link" pos="0 0 -0.4">
              <joint name="right_knee_joint" axis="0 1 0" range="-0.12 2.19" actuatorfrcrange="-300 300"/>
              <inertial mass="3.839" pos="0.00018 -0.00012 -0.16894" fullinertia="0.039 0.03904 0.00503 7.236e-05 -0.0007945 1.866e-05"/>
              <geom class="motor" type="cylinder" size="0.05" fromto="0 -0.05 0 0 0.05 0"/>
              <geom class="trim" type="cylinder" size="0.026" fromto="0 -0.053 0 0 0.053 0"/>
              <geom class="shell" type="capsule" size="0.04" fromto="0.006 0 -0.075 0.002 0 -0.24"/>
              <geom class="frame" type="capsule" size="0.034" fromto="-0.026 0 -0.08 -0.012 0 -0.19"/>
              <geom class="frame" type="box" size="0.017 0.02 0.09" pos="0 0 -0.31"/>
              <geom class="motor" type="capsule" size="0.006" fromto="-0.042 0 -0.17 -0.036 0 -0.41"/>
              <geom name="right_knee" class="solid" type="sphere" size="0.05" pos="0 0 0"/>
              <geom class="solid" type="capsule" size="0.036" fromto="0 0 -0.08 0 0 -0.3"/>
              <body name="right_ankle_pitch_link" pos="0 0 -0.4">
                <joint name="right_ankle_pitch_joint" axis="0 1 0" range="-0.8973 0.5236" actuatorfrcrange="-60 60"/>
                <inertial mass="0.102" pos="-0.00029 0 -0.01079" fullinertia="2.394e-05 2.184e-05 1.341e-05 0 1.21e-07 0"/>
                <geom class="motor" type="cylinder" size="0.028" fromto="0 0.03 0 0 -0.03 0"/>
                <body name="right_ankle_roll_link" pos="0 0 -0.02">
                  <joint name="right_ankle_roll_joint" axis="1 0 0" range="-0.2618 0.2618" actuatorfrcrange="-40 40"/>
                  <inertial mass="0.747" pos="0.02959 0 -0.01597" fullinertia="0.0006488 0.003435 0.003583 0 0.0001584 0"/>
                  <geom class="motor" type="box" size="0.129 0.043 0.007" pos="0.044 0 -0.038"/>
                  <geom class="shell" type="box" size="0.066 0.039 0.012" pos="-0.013 0 -0.019"/>
                  <geom class="shell" type="box" size="0.06 0.039 0.008" pos="0.108 0 -0.024" quat="0.9976 0 0.0698 0"/>
                  <geom name="right_foot" class="solid" type="box" size="0.129 0.042 0.015" pos="0.044 0 -0.03"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
      <body name="torso_link">
        <joint name="torso_joint" axis="0 0 1" range="-2.35 2.35" actuatorfrcrange="-200 200"/>
        <inertial mass="20.805" pos="0.00049 0.0028 0.20484" fullinertia="0.4873 0.4096 0.1279 -0.0005376 0.002028 -0.0007458"/>
        <geom class="frame" type="cylinder" size="0.052" fromto="0 0 0.03 0 0 0.14"/>
        <geom class="motor" type="capsule" size="0.068" fromto="0 0.028 0.13 0 0.055 0.28"/>
        <geom class="motor" type="capsule" size="0.068" fromto="0 -0.028 0.13 0 -0.055 0.28"/>
        <geom class="motor" type="box" size="0.067 0.04 0.075" pos="0 0 0.2"/>
        <geom class="shell" type="capsule" size="0.085" fromto="0 0.04 0.27 0 0.072 0.405"/>
        <geom class="shell" type="capsule" size="0.085" fromto="0 -0.04 0.27 0 -0.072 0.405"/>
        <geom class="shell" type="capsule" size="0.085" fromto="0 -0.072 0.405 0 0.072 0.405"/>
        <geom class="shell" type="capsule" size="0.085" fromto="0 -0.04 0.27 0 0.04 0.27"/>
        <geom class="shell" type="box" size="0.0856 0.06 0.0675" pos="0 0 0.3375"/>
        <geom class="visor" type="box" size="0.003 0.046 0.024" pos="0.085 0 0.375"/>
        <geom class="trim" type="box" size="0.003 0.032 0.003" pos="0.086 0 0.375"/>
        <geom class="frame" type="box" size="0.028 0.075 0.105" pos="-0.1 0 0.32"/>
        <geom class="frame" type="cylinder" size="0.048" fromto="0 0 0.47 0 0 0.5"/>
        <geom class="motor" type="cylinder" size="0.029" fromto="0 0 0.5 0 0 0.59"/>
        <geom class="shell" type="capsule" size="0.074" fromto="0.005 0 0.63 0.005 0 0.675"/>
        <geom class="visor" type="capsule" size="0.063" fromto="0.03 0 0.625 0.03 0 0.668"/>
        <geom class="motor" type="cylinder" size="0.032" fromto="0 -0.078 0.65 0 0.078 0.65"/>
        <geom class="trim" type="cylinder" size="0.015" fromto="0 -0.08 0.65 0 0.08 0.65"/>
        <geom class="solid" type="capsule" size="0.085" fromto="0 0 0.13 0 0 0.3"/>
        <geom class="solid" type="capsule" size="0.09" fromto="0 -0.055 0.37 0 0.055 0.37"/>
        <geom class="solid" type="sphere" size="0.09" pos="0.015 0 0.65"/>
        <body name="left_shoulder_pitch_link" pos="0 0.14806 0.42333" quat="0.991445 0.130526 0 0">
          <joint name="left_shoulder_pitch_joint" axis="0 1 0" range="-3.14 1.57" actuatorfrcrange="-40 40"/>
          <inertial mass="1.327" pos="0.00305 0.06042 -0.0059" fullinertia="0.0005866 0.0003989 0.0005294 -2.016e-05 2.985e-06 2.238e-05"/>
          <geom class="motor" type="cylinder" size="0.045" fromto="0 0 0 0 0.05 0"/>
          <body name="left_shoulder_roll_link" pos="0.0342 0.061999 -0.006001" quat="0.991445 -0.130526 0 0">
            <joint name="left_shoulder_roll_joint" axis="1 0 0" range="-0.38 3.4" actuatorfrcrange="-40 40"/>
            <inertial mass="1.393" pos="-0.03093 -0.000001 -0.10609" fullinertia="0.001841 0.001935 0.0006177 3.98e-07 -0.0004832 1.61e-07"/>
            <geom class="shell" type="sphere" size="0.056" pos="-0.0342 0 0"/>
            <geom class="shell" type="capsule" size="0.043" fromto="-0.0342 0 -0.03 -0.0342 0 -0.11"/>
            <body name="left_shoulder_yaw_link" pos="-0.0342 0 -0.1456">
              <joint name="left_shoulder_yaw_joint" axis="0 0 1" range="-2.66 3.01" actuatorfrcrange="-18 18"/>
              <inertial mass="1.505" pos="0.00458 0.00113 -0.00113" fullinertia="0.004199 0.004314 0.0006576 -1.779e-05 0.0001837 9.278e-05"/>
              <geom class="frame" type="capsule" size="0.035" fromto="0 0 0 0.004 0 -0.15"/>
              <geom class="solid" type="capsule" size="0.038" fromto="0 0 0.06 0.004 0 -0.17"/>
              <body name="left_elbow_link" pos="0.006 0.0329 -0.182">
                <joint name="left_elbow_joint" axis="0 1 0" range="-0.95 3.18" actuatorfrcrange="-18 18"/>
                <inertial mass="0.691" pos="0.07709 -0.02875 -0.00971" fullinertia="0.0003185 0.0008612 0.0008979 0.0002246 6.621e-05 -2.333e-05"/>
                <geom class="motor" type="cylinder" size="0.042" fromto="0 -0.07 0 0 0.005 0"/>
                <geom class="trim" type="cylinder" size="0.022" fromto="0 -0.073 0 0 0.008 0"/>
                <geom class="shell" type="capsule" size="0.035" fromto="0.05 -0.033 -0.008 0.12 -0.033 -0.011"/>
                <geom class="solid" type="capsule" size="0.034" fromto="0.02 -0.033 -0.006 0.19 -0.033 -0.011"/>
                <body name="left_wrist_roll_link" pos="0.121 -0.0329 -0.011">
                  <joint name="left_wrist_roll_joint" axis="1 0 0" range="-3.01 2.75" actuatorfrcrange="-19 19"/>
                  <inertial mass="0.683" pos="0.03528 -0.00232 0.00034" fullinertia="0.0003133 0.0003104 0.000346 1.652e-05 -2.501e-06 5.435e-06"/>
                  <geom class="frame" type="capsule" size="0.029" fromto="0.02 0 0 0.075 0 0"/>
                  <body name="left_wrist_pitch_link" pos="0.087 0 0">
                    <joint name="left_wrist_pitch_joint" axis="0 1 0" range="-0.4625 0.4625" actuatorfrcrange="-19 19"/>
                    <inertial mass="0.484" pos="0.02039 0.000036 -0.00297" fullinertia="7.136e-05 6.992e-05 7.07e-05 3.08e-07 1.485e-06 -8.802e-08"/>
                    <geom class="motor" type="cylinder" size="0.026" fromto="0 -0.03 0 0 0.03 0"/>
                    <body name="left_wrist_yaw_link" pos="0.02 0 0">
                      <joint name="left_wrist_yaw_joint" axis="0 0 1" range="-1.27 1.27" actuatorfrcrange="-19 19"/>
                      <inertial mass="0.124" pos="0.02797 0.000096 0.00074" fullinertia="0.0001373 0.00017 8.481e-05 -1.71e-07 2.942e-06 -2.5e-08"/>
                      <geom class="frame" type="capsule" size="0.02" fromto="0.01 0 0 0.06 0 0"/>
                      <geom class="shell" type="cylinder" size="0.03" fromto="0.036 0 0 0.056 0 0"/>
                      <geom class="frame" type="sphere" size="0.034" pos="0.08 0 0"/>
                      <geom name="left_hand" class="solid" type="sphere" size="0.034" pos="0.08 0 0"/>
                    </body>
                  </body>
                </body>
              </body>
            </body>
          </body>
        </body>
        <body name="right_shoulder_pitch_link" pos="0 -0.14806 0.42333" quat="0.991445 -0.130526 0 0">
          <joint name="right_shoulder_pitch_joint" axis="0 1 0" range="-3.14 1.57" actuatorfrcrange="-40 40"/>
          <inertial mass="1.327" pos="0.00305 -0.06042 -0.0059" fullinertia="0.0005866 0.0003989 0.0005294 2.016e-05 2.985e-06 -2.238e-05"/>
          <geom class="motor" type="cylinder" size="0.045" fromto="0 0 0 0 -0.05 0"/>
          <body name="right_shoulder_roll_link" pos="0.0342 -0.061999 -0.006001" quat="0.991445 0.130526 0 0">
            <joint name="right_shoulder_roll_joint" axis="1 0 0" range="-3.4 0.38" actuatorfrcrange="-40 40"/>
            <inertial mass="1.393" pos="-0.03093 0.000001 -0.10609" fullinertia="0.001841 0.001935 0.0006177 -3.98e-07 -0.0004832 -1.61e-07"/>
            <geom class="shell" type="sphere" size="0.056" pos="-0.0342 0 0"/>
            <geom class="shell" type="capsule" size="0.043" fromto="-0.0342 0 -0.03 -0.0342 0 -0.11"/>
            <body name="right_shoulder_yaw_link" pos="-0.0342 0 -0.1456">
              <joint name="right_shoulder_yaw_joint" axis="0 0 1" range="-3.01 2.66" actuatorfrcrange="-18 18"/>
              <inertial mass="1.505" pos="0.00458 -0.00113 -0.00113" fullinertia="0.004199 0.004314 0.0006576 1.779e-05 0.0001837 -9.278e-05"/>
              <geom class="frame" type="capsule" size="0.035" fromto="0 0 0 0.004 0 -0.15"/>
              <geom class="solid" type="capsule" size="0.038" fromto="0 0 0.06 0.004 0 -0.17"/>
              <body name="right_elbow_link" pos="0.006 -0.0329 -0.182">
                <joint name="right_elbow_joint" axis="0 1 0" range="-0.95 3.18" actuatorfrcrange="-18 18"/>
                <inertial mass="0.691" pos="0.07709 0.02875 -0.00971" fullinertia="0.0003185 0.0008612 0.0008979 -0.0002246 6.621e-05 2.333e-05"/>
                <geom class="motor" type="cylinder" size="0.042" fromto="0 0.07 0 0 -0.005 0"/>
                <geom class="trim" type="cylinder" size="0.022" fromto="0 0.073 0 0 -0.008 0"/>
                <geom class="shell" type="capsule" size="0.035" fromto="0.05 0.033 -0.008 0.12 0.033 -0.011"/>
                <geom class="solid" type="capsule" size="0.034" fromto="0.02 0.033 -0.006 0.19 0.033 -0.011"/>
                <body name="right_wrist_roll_link" pos="0.121 0.0329 -0.011">
                  <joint name="right_wrist_roll_joint" axis="1 0 0" range="-2.75 3.01" actuatorfrcrange="-19 19"/>
                  <inertial mass="0.683" pos="0.03528 -0.00232 0.00034" fullinertia="0.0003133 0.0003104 0.000346 1.652e-05 -2.501e-06 5.435e-06"/>
                  <geom class="frame" type="capsule" size="0.029" fromto="0.02 0 0 0.075 0 0"/>
                  <body name="right_wrist_pitch_link" pos="0.087 0 0">
                    <joint name="right_wrist_pitch_joint" axis="0 1 0" range="-0.4625 0.4625" actuatorfrcrange="-19 19"/>
                    <inertial mass="0.484" pos="0.02039 0.000036 -0.00297" fullinertia="7.136e-05 6.992e-05 7.07e-05 3.08e-07 1.485e-06 -8.802e-08"/>
                    <geom class="motor" type="cylinder" size="0.026" fromto="0 0.03 0 0 -0.03 0"/>
                    <body name="right_wrist_yaw_link" pos="0.02 0 0">
                      <joint name="right_wrist_yaw_joint" axis="0 0 1" range="-1.27 1.27" actuatorfrcrange="-19 19"/>
                      <inertial mass="0.124" pos="0.02797 -0.000096 0.00074" fullinertia="0.0001373 0.00017 8.481e-05 1.71e-07 2.942e-06 2.5e-08"/>
                      <geom class="frame" type="capsule" size="0.02" fromto="0.01 0 0 0.06 0 0"/>
                      <geom class="shell" type="cylinder" size="0.03" fromto="0.036 0 0 0.056 0 0"/>
                      <geom class="frame" type="sphere" size="0.034" pos="0.08 0 0"/>
                      <geom name="right_hand" class="solid" type="sphere" size="0.034" pos="0.08 0 0"/>
                    </body>
                  </body>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <contact>
    <exclude body1="pelvis" body2="left_hip_roll_link"/>
    <exclude body1="pelvis" body2="right_hip_roll_link"/>
  </contact>
</mujoco>
