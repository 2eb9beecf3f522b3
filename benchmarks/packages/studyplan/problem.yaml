name: Study Plan
validation: custom
